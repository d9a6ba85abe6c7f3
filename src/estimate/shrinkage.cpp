#include "estimate/shrinkage.h"

#include <algorithm>
#include <atomic>

#include "base/threads.h"
#include "estimate/filter.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "estimate/shrinkage.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace densketch::HWY_NAMESPACE {

/// `body` is taken by value, so that its captures stay in registers across the stores.
template <class Body>
void for_entries(std::size_t count, Body body) {
  for_ranges(count, parallel_grain, [&](std::size_t begin, std::size_t end) HWY_ATTR {
    for_lanes<float>(begin, end, body);
  });
}

void noise_precision(std::span<const float> mass, float least, float* out) {
  for_entries(mass.size(), [=](auto d, std::size_t i) HWY_ATTR {
    const auto variance = hn::Add(hn::LoadU(d, &mass[i]), hn::Set(d, least));
    hn::StoreU(hn::Div(hn::Set(d, 1.0F), variance), d, out + i);
  });
}

void signal_energy(std::span<const float> coefficients, const float* precision, float scale,
                   float* out) {
  for_entries(coefficients.size(), [=](auto d, std::size_t i) HWY_ATTR {
    const auto x = hn::LoadU(d, &coefficients[i]);
    const auto ratio = hn::Mul(x, hn::LoadU(d, precision + i));
    hn::StoreU(hn::Mul(ratio, hn::Mul(x, hn::Set(d, scale))), d, out + i);
  });
}

bool exceeds(std::span<const float> energy, float threshold) {
  constexpr std::size_t run = 1024;
  std::atomic<bool> found = false;
  for_ranges(energy.size(), parallel_grain, [&](std::size_t begin, std::size_t end) HWY_ATTR {
    for (; begin < end && !found; begin += run) {
      bool above = false;
      for_lanes<float>(begin, std::min(end, begin + run), [&](auto d, std::size_t i) HWY_ATTR {
        above |= !hn::AllFalse(d, hn::Gt(hn::LoadU(d, &energy[i]), hn::Set(d, threshold)));
      });
      if (above) found = true;
    }
  });
  return found;
}

void shrink(std::span<float> coefficients, const float* energy, float threshold) {
  for_entries(coefficients.size(), [=](auto d, std::size_t i) HWY_ATTR {
    const auto least = hn::Set(d, threshold);
    const auto ratio = hn::Div(least, hn::Max(hn::LoadU(d, energy + i), least));
    const auto gain = hn::NegMulAdd(ratio, ratio, hn::Set(d, 1.0F));
    hn::StoreU(hn::Mul(hn::LoadU(d, &coefficients[i]), gain), d, &coefficients[i]);
  });
}

void add_squared_precision(std::span<const float> mass, float share, float least, float* sums) {
  for_entries(mass.size(), [=](auto d, std::size_t i) HWY_ATTR {
    const auto variance = hn::MulAdd(hn::LoadU(d, &mass[i]), hn::Set(d, share), hn::Set(d, least));
    const auto precision = hn::Div(hn::Set(d, 1.0F), variance);
    hn::StoreU(hn::MulAdd(precision, precision, hn::LoadU(d, sums + i)), d, sums + i);
  });
}

void inverse_root(std::span<float> values) {
  for_entries(values.size(), [=](auto d, std::size_t i) HWY_ATTR {
    hn::StoreU(hn::Div(hn::Set(d, 1.0F), hn::Sqrt(hn::LoadU(d, &values[i]))), d, &values[i]);
  });
}

void sharpen(std::span<float> values, std::size_t stride, float* flux) {
  if (values.size() <= 3 * stride) return;
  // The filter (13, -112, 438, -112, 13) / 240, as differences of fluxes.
  constexpr float near = 99.0F / 240;
  constexpr float far = 13.0F / 240;
  constexpr float most_share = 0.45F;
  float* p = values.data();
  const std::size_t inner = values.size() - 3 * stride;
  std::fill(flux, flux + stride, 0.0F);
  std::fill(flux + stride + inner, flux + values.size(), 0.0F);
  for_entries(inner, [=](auto d, std::size_t i) HWY_ATTR {
    const auto left = hn::LoadU(d, p + i + stride);
    const auto right = hn::LoadU(d, p + i + 2 * stride);
    const auto wide = hn::Sub(hn::LoadU(d, p + i + 3 * stride), hn::LoadU(d, p + i));
    const auto wanted =
        hn::NegMulAdd(hn::Set(d, far), wide, hn::Mul(hn::Set(d, near), hn::Sub(right, left)));
    const auto most = hn::Mul(hn::Set(d, most_share), hn::Max(hn::Min(left, right), hn::Zero(d)));
    hn::StoreU(hn::Clamp(wanted, hn::Neg(most), most), d, flux + i + stride);
  });
  for_entries(values.size() - stride, [=](auto d, std::size_t i) HWY_ATTR {
    const auto gained = hn::Sub(hn::LoadU(d, flux + i), hn::LoadU(d, flux + i + stride));
    hn::StoreU(hn::Add(hn::LoadU(d, p + i + stride), gained), d, p + i + stride);
  });
}

}  // namespace densketch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace densketch {

HWY_EXPORT(noise_precision);
HWY_EXPORT(signal_energy);
HWY_EXPORT(exceeds);
HWY_EXPORT(shrink);
HWY_EXPORT(add_squared_precision);
HWY_EXPORT(inverse_root);
HWY_EXPORT(sharpen);

void noise_precision(std::span<const float> mass, float least, float* out) {
  HWY_DYNAMIC_DISPATCH(noise_precision)(mass, least, out);
}

void signal_energy(std::span<const float> coefficients, const float* precision, float scale,
                   float* out) {
  HWY_DYNAMIC_DISPATCH(signal_energy)(coefficients, precision, scale, out);
}

bool exceeds(std::span<const float> energy, float threshold) {
  return HWY_DYNAMIC_DISPATCH(exceeds)(energy, threshold);
}

void shrink(std::span<float> coefficients, const float* energy, float threshold) {
  HWY_DYNAMIC_DISPATCH(shrink)(coefficients, energy, threshold);
}

void add_squared_precision(std::span<const float> mass, float share, float least, float* sums) {
  HWY_DYNAMIC_DISPATCH(add_squared_precision)(mass, share, least, sums);
}

void inverse_root(std::span<float> values) { HWY_DYNAMIC_DISPATCH(inverse_root)(values); }

void sharpen(std::span<float> values, std::size_t stride, float* flux) {
  HWY_DYNAMIC_DISPATCH(sharpen)(values, stride, flux);
}

}  // namespace densketch
#endif
