#include "analysis/change/kernels.h"

#include <algorithm>
#include <array>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "analysis/change/kernels.cpp"
#include <hwy/foreach_target.h>
// The targets come first.
#include <hwy/contrib/math/math-inl.h>

#include "analysis/floats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace densketch::change::HWY_NAMESPACE {
using namespace floats::HWY_NAMESPACE;

/// Boxes with fewer rows than this say nothing.
constexpr float least_rows = 1e-3F;

/// (1 + x) ln(1 + x) - x, in an order that keeps the digits where the two terms cancel.
HWY_INLINE Vector divergence(Vector x) {
  const auto ratio = hn::Max(hn::Add(x, all(1)), all(1e-30F));
  const Logarithm log(ratio);
  return hn::MulAdd(ratio, log.rest, hn::MulSub(ratio, log.linear, hn::Sub(ratio, all(1))));
}

void contrast_boxes(const float* after, const float* before, std::size_t count, Totals totals,
                    float* deviates, float* effects) {
  const Floats d;
  const float whole = totals.after + totals.before;
  const float new_share = totals.after / whole;
  const float old_share = totals.before / whole;
  // In three short loops, whose turns the processor can overlap far better than one long one's.
  constexpr std::size_t stretch = 256;
  alignas(64) std::array<float, stretch> excesses;
  alignas(64) std::array<float, stretch> weights;
  for (std::size_t first = 0; first < count; first += stretch) {
    const std::size_t size = std::min(stretch, count - first);
    for (std::size_t i = 0; i < size; i += hn::Lanes(d)) {
      const auto a = hn::Load(d, after + first + i);
      const auto b = hn::Load(d, before + first + i);
      const auto effect = hn::MulSub(a, all(1 / totals.after), hn::Mul(b, all(1 / totals.before)));
      const auto excess = hn::MulSub(a, all(old_share), hn::Mul(b, all(new_share)));
      // A box that holds most of the rows is judged by those outside it.
      const auto inside = hn::Add(a, b);
      const auto outside = hn::Sub(all(whole), inside);
      const auto fewer = hn::Max(hn::Min(inside, outside), all(least_rows));
      const auto more = hn::Max(inside, outside);
      const auto inverse = hn::Div(all(1), hn::Mul(fewer, more));
      const auto share = hn::Mul(hn::IfThenElse(hn::Gt(inside, outside), hn::Neg(excess), excess),
                                 hn::Mul(more, inverse));
      hn::Store(hn::Min(hn::Max(share, all(-new_share)), all(old_share)), d, &excesses[i]);
      hn::Store(hn::Mul(hn::Mul(fewer, all(2 * whole)), hn::Mul(fewer, inverse)), d, &weights[i]);
      hn::Store(effect, d, effects + first + i);
    }
    for (std::size_t i = 0; i < size; i += hn::Lanes(d)) {
      const auto excess = hn::Load(d, &excesses[i]);
      const auto of_new = hn::Mul(divergence(hn::Mul(excess, all(1 / new_share))), all(new_share));
      const auto of_old = divergence(hn::Mul(excess, all(-1 / old_share)));
      hn::Store(hn::MulAdd(of_old, all(old_share), of_new), d, &excesses[i]);
    }
    for (std::size_t i = 0; i < size; i += hn::Lanes(d)) {
      const auto square = hn::Mul(hn::Load(d, &excesses[i]), hn::Load(d, &weights[i]));
      const auto root = hn::Sqrt(hn::Max(square, hn::Zero(d)));
      const auto effect = hn::Load(d, effects + first + i);
      const auto matters = hn::And(hn::Ge(hn::Abs(effect), all(totals.least_share)),
                                   hn::Ge(root, all(totals.least_deviate)));
      hn::Store(hn::CopySign(root, effect), d, deviates + first + i);
      hn::Store(hn::IfThenElseZero(matters, effect), d, effects + first + i);
    }
  }
}

void fade_and_add(float* cells, std::size_t count, float kept, const float* added) {
  const Floats d;
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto faded = hn::Mul(hn::Load(d, cells + i), all(kept));
    const auto left = hn::IfThenElseZero(hn::Gt(faded, all(1e-6F)), faded);
    hn::Store(hn::Add(left, hn::Load(d, added + i)), d, cells + i);
  }
}

template <class Tag>
HWY_INLINE void coarsen_by(Tag d, const float* fine, std::size_t rank, std::size_t side,
                           float* coarse) {
  const auto in_twos = [&](const float* boxes) HWY_ATTR {
    auto even = hn::Zero(d);
    auto odd = even;
    hn::LoadInterleaved2(d, boxes, even, odd);
    return hn::Add(even, odd);
  };
  for (std::size_t row = 0; row < (rank == 1 ? 1 : side); ++row, fine += 4 * side, coarse += side) {
    for (std::size_t i = 0; i < side; i += hn::Lanes(d)) {
      const auto sums = in_twos(fine + 2 * i);
      hn::StoreU(rank == 1 ? sums : hn::Add(sums, in_twos(fine + 2 * (side + i))), d, coarse + i);
    }
  }
}

void coarsen(const float* fine, std::size_t rank, std::size_t side, float* coarse) {
  constexpr std::size_t lanes = 8;
  side >= lanes ? coarsen_by(hn::CappedTag<float, lanes>(), fine, rank, side, coarse)
                : coarsen_by(hn::CappedTag<float, 1>(), fine, rank, side, coarse);
}

/// Tukey's lambda approximation is within 0.04, and any rising function would give a valid test.
void normal_scores(float* shares, std::size_t count) {
  const Floats d;
  const auto power = [&](Vector x) HWY_ATTR {
    return hn::Exp(d, hn::Mul(Logarithm(hn::Max(x, all(1e-30F))).value(), all(0.14F)));
  };
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto share = hn::Load(d, shares + i);
    const auto score = hn::Mul(hn::Sub(power(share), power(hn::Sub(all(1), share))), all(4.91F));
    hn::Store(hn::Clamp(score, all(-3), all(3)), d, shares + i);
  }
}

Sums sums_of_products(const float* cells, std::span<const float> first,
                      std::span<const float> second) {
  const Floats d;
  auto rows = hn::Zero(d);
  auto values = rows;
  auto squares = rows;
  for (const float factor : first) {
    auto own_rows = hn::Zero(d);
    auto own_values = own_rows;
    auto own_squares = own_rows;
    for (std::size_t j = 0; j < second.size(); j += hn::Lanes(d), cells += hn::Lanes(d)) {
      const auto value = hn::Load(d, &second[j]);
      const auto weighted = hn::Mul(hn::Load(d, cells), value);
      own_rows = hn::Add(own_rows, hn::Load(d, cells));
      own_values = hn::Add(own_values, weighted);
      own_squares = hn::MulAdd(weighted, value, own_squares);
    }
    rows = hn::Add(rows, own_rows);
    values = hn::MulAdd(own_values, all(factor), values);
    squares = hn::MulAdd(own_squares, all(factor * factor), squares);
  }
  return {total(rows), total(values), total(squares)};
}

}  // namespace densketch::change::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace densketch::change {

HWY_EXPORT(contrast_boxes);
HWY_EXPORT(fade_and_add);
HWY_EXPORT(coarsen);
HWY_EXPORT(normal_scores);
HWY_EXPORT(sums_of_products);

double deviate(double a, double b, double n, double m) {
  if (!(n > 0 && m > 0)) return 0;
  const double effect = a / n - b / m;
  if (a + b > (n + m) / 2) {
    a = n - a;
    b = m - b;
  }
  const double share = (a + b) / (n + m);
  if (!(share > 0)) return 0;
  const auto term = [&](double found, double rows) {
    return found > 0 ? found * std::log(found / (share * rows)) : 0;
  };
  return std::copysign(std::sqrt(std::max(0.0, 2 * (term(a, n) + term(b, m)) / (1 - share))),
                       effect);
}

void contrast_boxes(const float* after, const float* before, std::size_t count, Totals totals,
                    float* deviates, float* effects) {
  HWY_DYNAMIC_DISPATCH(contrast_boxes)(after, before, count, totals, deviates, effects);
}

void fade_and_add(float* cells, std::size_t count, float kept, const float* added) {
  HWY_DYNAMIC_DISPATCH(fade_and_add)(cells, count, kept, added);
}

void coarsen(const float* fine, std::size_t rank, std::size_t side, float* coarse) {
  HWY_DYNAMIC_DISPATCH(coarsen)(fine, rank, side, coarse);
}

void normal_scores(float* shares, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(normal_scores)(shares, count);
}

Sums sums_of_products(const float* cells, std::span<const float> first,
                      std::span<const float> second) {
  return HWY_DYNAMIC_DISPATCH(sums_of_products)(cells, first, second);
}

}  // namespace densketch::change
#endif
