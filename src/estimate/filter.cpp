#include "estimate/filter.h"

#include <algorithm>
#include <array>

#include "base/threads.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "estimate/filter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace densketch::HWY_NAMESPACE {

template <std::size_t Terms>
void weighted_sum_of(const float* const* sources, const float* weights, std::size_t count,
                     float* out) {
  // Local copies, which the stores cannot alias, stay in registers.
  std::array<const float*, Terms> source;
  std::array<float, Terms> weight;
  std::copy_n(sources, Terms, source.begin());
  std::copy_n(weights, Terms, weight.begin());
  for_lanes<float>(0, count, [&](auto d, std::size_t i) HWY_ATTR {
    auto even = hn::Mul(hn::Set(d, weight[0]), hn::LoadU(d, source[0] + i));
    auto odd = hn::Mul(hn::Set(d, weight[1]), hn::LoadU(d, source[1] + i));
#pragma GCC unroll 8
    for (std::size_t k = 2; k < Terms; ++k) {
      auto& sum = k % 2 == 0 ? even : odd;
      sum = hn::MulAdd(hn::Set(d, weight[k]), hn::LoadU(d, source[k] + i), sum);
    }
    hn::StoreU(hn::Add(even, odd), d, out + i);
  });
}

void weighted_sum(std::span<const float* const> sources, const float* weights, std::size_t count,
                  float* out) {
  switch (sources.size()) {
    case 4:
      return weighted_sum_of<4>(sources.data(), weights, count, out);
    case 5:
      return weighted_sum_of<5>(sources.data(), weights, count, out);
    case 8:
      return weighted_sum_of<8>(sources.data(), weights, count, out);
    default:
      return weighted_sum_of<9>(sources.data(), weights, count, out);
  }
}

Totals moments(std::span<const float> values) {
  const hn::ScalableTag<float> d;
  const std::size_t lanes = hn::Lanes(d);
  Totals total;
  std::size_t i = 0;
  while (i + lanes <= values.size()) {
    // Short runs are summed in float, and their sums in double.
    const std::size_t end = std::min(values.size(), i + 128 * lanes);
    auto sum = hn::Zero(d);
    auto squares = hn::Zero(d);
    for (; i + lanes <= end; i += lanes) {
      const auto value = hn::LoadU(d, &values[i]);
      sum = hn::Add(sum, value);
      squares = hn::MulAdd(value, value, squares);
    }
    total.sum += hn::GetLane(hn::SumOfLanes(d, sum));
    total.squares += hn::GetLane(hn::SumOfLanes(d, squares));
  }
  for (const float value : values.subspan(i)) {
    total = {total.sum + value, total.squares + value * value};
  }
  return total;
}

}  // namespace densketch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace densketch {

HWY_EXPORT(weighted_sum);
HWY_EXPORT(moments);

namespace {

constexpr std::size_t most_terms = 9;

void run(const Filter& filter, std::span<const float> in, float* out, bool add) {
  const std::size_t taps = filter.taps.size();
  const auto size = static_cast<std::ptrdiff_t>(in.size());
  std::array<float, most_terms> weights;
  weights.fill(1);
  std::ranges::copy(filter.taps, weights.begin());
  for_ranges(in.size(), parallel_grain, [&](std::size_t begin, std::size_t end) {
    // The range is cut wherever a tap wraps round, so that the kernel need not check.
    while (begin < end) {
      std::size_t count = end - begin;
      std::array<const float*, most_terms> sources;
      sources.fill(out + begin);
      std::ptrdiff_t offset = static_cast<std::ptrdiff_t>(begin) + filter.first;
      for (std::size_t k = 0; k < taps; ++k, offset += filter.step) {
        const auto index = static_cast<std::size_t>(offset % size + (offset % size < 0 ? size : 0));
        sources[k] = &in[index];
        count = std::min(count, in.size() - index);
      }
      HWY_DYNAMIC_DISPATCH(weighted_sum)
      ({sources.data(), taps + (add ? 1 : 0)}, weights.data(), count, out + begin);
      begin += count;
    }
  });
}

}  // namespace

void apply(const Filter& filter, std::span<const float> in, float* out) {
  run(filter, in, out, false);
}

void apply_and_add(const Filter& filter, std::span<const float> in, float* out) {
  run(filter, in, out, true);
}

void blend_slabs(const float* in, const float* weights, std::size_t count, float* out) {
  const std::array sources = {in, in + count, in + 2 * count, in + 3 * count};
  HWY_DYNAMIC_DISPATCH(weighted_sum)(sources, weights, count, out);
}

Totals totals_of(std::span<const float> values) {
  const auto of_slice = [&](std::size_t begin, std::size_t end) {
    return HWY_DYNAMIC_DISPATCH(moments)(values.subspan(begin, end - begin));
  };
  if (values.size() <= parallel_grain) return of_slice(0, values.size());
  Totals total;
  for (const Totals& slice : map_slices(values.size(), parallel_grain, of_slice)) {
    total = {total.sum + slice.sum, total.squares + slice.squares};
  }
  return total;
}

}  // namespace densketch
#endif
