#include "analysis/halving.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/numbers.h"
#include "summary/block.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "analysis/halving.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace densketch::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> d;
constexpr float never = std::numeric_limits<float>::infinity();

/// Fills the kernel's rows [a, a + Rows). Several at once share their loads.
template <std::size_t Rows>
HWY_INLINE void fill_rows(Halver& block, std::size_t width, std::size_t a) {
  const std::size_t pitch = block.pitch;
  const float* lines = block.lines.data();
  const float* labels = lines + width * pitch;
  const float* squares = labels + pitch;
  const float* sizes = squares + pitch;
  float* kernel = block.kernel.data();
  const auto one = hn::Set(d, 1.0F);
  const auto per_root_width =
      hn::Set(d, 1 / std::sqrt(static_cast<float>(width + (width == 0 ? 1 : 0))));
  for (std::size_t b = 0; b < pitch; b += hn::Lanes(d)) {
    std::array<hn::Vec<decltype(d)>, Rows> squared;
    std::array<hn::Vec<decltype(d)>, Rows> manhattan;
    for (std::size_t r = 0; r < Rows; ++r) squared[r] = manhattan[r] = hn::Zero(d);
    for (const float* line = lines; line != labels; line += pitch) {
      const auto others = hn::Load(d, line + b);
      for (std::size_t r = 0; r < Rows; ++r) {
        const auto difference = hn::Sub(others, hn::Set(d, line[a + r]));
        squared[r] = hn::MulAdd(difference, difference, squared[r]);
        manhattan[r] = hn::Add(manhattan[r], hn::Abs(difference));
      }
    }
    const auto square = hn::Load(d, squares + b);
    const auto damping = hn::Div(one, hn::Add(one, square));
    for (std::size_t r = 0; r < Rows; ++r) {
      const auto agree = hn::Eq(hn::Load(d, labels + b), hn::Set(d, labels[a + r]));
      const auto distance = hn::Sqrt(hn::Add(squared[r], hn::IfThenZeroElse(agree, one)));
      const auto spread = hn::MulAdd(squared[r], hn::Set(d, 0.125F), one);
      const auto bell = hn::Div(one, hn::Mul(spread, spread));
      const auto twice_dot = hn::Sub(hn::Add(square, hn::Set(d, squares[a + r])), squared[r]);
      const auto moments = hn::Mul(hn::Mul(twice_dot, damping),
                                   hn::Mul(twice_dot, hn::Set(d, 1 / (1 + squares[a + r]))));
      const auto shared =
          hn::Sub(hn::Add(hn::Load(d, sizes + b), hn::Set(d, sizes[a + r])), manhattan[r]);
      hn::Store(
          hn::MulAdd(hn::IfThenElseZero(agree, shared), per_root_width,
                     hn::MulAdd(hn::Set(d, 8.0F), hn::Mul(bell, bell), hn::Sub(moments, distance))),
          d, kernel + (a + r) * pitch + b);
    }
  }
}

/// Gives row a the sign and row b its opposite. `change` is how far that moves a's sign.
HWY_INLINE void set_pair(Halver& block, std::size_t a, std::size_t b, float sign, float change) {
  const std::size_t pitch = block.pitch;
  const float* kernel = block.kernel.data();
  float* imbalance = block.imbalance.data();
  for (std::size_t i = 0; i < pitch; i += hn::Lanes(d)) {
    const auto difference =
        hn::Sub(hn::Load(d, kernel + a * pitch + i), hn::Load(d, kernel + b * pitch + i));
    hn::Store(hn::MulAdd(hn::Set(d, change), difference, hn::Load(d, imbalance + i)), d,
              imbalance + i);
  }
  for (const auto& [row, own] : {std::pair(a, sign), std::pair(b, -sign)}) {
    block.signs[row] = own;
    block.partners[row] = own < 0 ? kernel[row * pitch + row] : never;
    block.partners[pitch + row] = own > 0 ? kernel[row * pitch + row] : never;
  }
}

/// Swaps row a with the row of opposite sign that lowers the discrepancy most, if any does.
HWY_INLINE bool improve(Halver& block, std::size_t a) {
  const float sign = block.signs[a];
  const float* row = &block.kernel[a * block.pitch];
  const float* partners = &block.partners[sign > 0 ? 0 : block.pitch];
  const float* imbalance = block.imbalance.data();
  const auto cost_at = [&](std::size_t b) HWY_ATTR {
    const auto own =
        hn::MulAdd(hn::Set(d, sign), hn::Load(d, imbalance + b), hn::Load(d, partners + b));
    return hn::MulAdd(hn::Set(d, -2.0F), hn::Load(d, row + b), own);
  };
  auto least = hn::Set(d, never);
  for (std::size_t b = 0; b < block.pitch; b += hn::Lanes(d)) least = hn::Min(least, cost_at(b));
  least = hn::MinOfLanes(d, least);
  if (!(hn::GetLane(least) + row[a] - sign * imbalance[a] < -1e-5F)) return false;
  for (std::size_t b = 0; b < block.pitch; b += hn::Lanes(d)) {
    if (const std::intptr_t lane = hn::FindFirstTrue(d, hn::Le(cost_at(b), least)); lane >= 0) {
      set_pair(block, a, b + static_cast<std::size_t>(lane), -sign, -2 * sign);
      return true;
    }
  }
  return false;
}

void find_signs(Halver& block, std::size_t width) {
  constexpr int most_sweeps = 5;
  std::size_t row = 0;
  for (; row + 4 <= block.count; row += 4) fill_rows<4>(block, width, row);
  if (row < block.count) fill_rows<2>(block, width, row);

  for (std::size_t a = 0; a < block.count; a += 2) {
    const float sign = block.imbalance[a] > block.imbalance[a + 1] ? -1 : 1;
    set_pair(block, a, a + 1, sign, sign);
  }
  bool improved = true;
  for (int sweep = 0; sweep < most_sweeps && improved; ++sweep) {
    improved = false;
    for (std::size_t a = 0; a < block.count; ++a) improved |= improve(block, a);
  }
}

}  // namespace densketch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace densketch {

HWY_EXPORT(find_signs);

std::span<const float> Halver::signs_for(const Points& points,
                                         std::span<const std::uint32_t> rows) {
  const std::size_t width = points.width();
  count = rows.size();
  pitch = round_up(count, max_lanes);
  lines.assign((width + 3) * pitch, 0.0F);
  kernel.resize(count * pitch);
  signs.resize(count);
  imbalance.assign(pitch, 0.0F);
  partners.assign(2 * pitch, std::numeric_limits<float>::infinity());
  for (std::size_t i = 0; i < count; ++i) {
    float square = 0;
    float size = 0;
    float* entry = &lines[i];
    for (const float value : points[rows[i]]) {
      *entry = value;
      entry += pitch;
      square += value * value;
      size += std::abs(value);
    }
    lines[width * pitch + i] = static_cast<float>(points.label(rows[i]));
    lines[(width + 1) * pitch + i] = square;
    lines[(width + 2) * pitch + i] = size;
  }
  HWY_DYNAMIC_DISPATCH(find_signs)(*this, width);
  return signs;
}

}  // namespace densketch
#endif
