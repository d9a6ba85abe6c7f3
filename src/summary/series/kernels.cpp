#include "summary/series/kernels.h"

#include "base/numbers.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "summary/series/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace densketch::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void find_cells(Stencil& stencil, const Block& block) {
  const hn::ScalableTag<double> d;
  const auto cells = hn::Set(d, real(stencil.basis.cells()));
  const auto last_cell = hn::Set(d, real(stencil.basis.cells() - 1));
  const auto extent = hn::Set(d, real(stencil.extent));
  for (std::size_t j = 0; j < stencil.basis.rank(); ++j) {
    const Interval side = stencil.basis.box[j];
    const auto low = hn::Set(d, side.low);
    const auto slope = hn::Set(d, real(stencil.basis.cells()) / side.width());
    for (std::size_t i = 0; i < block.rows; i += hn::Lanes(d)) {
      auto position = hn::Mul(hn::Sub(hn::LoadU(d, block.columns[j] + i), low), slope);
      // The comparison also sends NaN to 0.
      position = hn::Min(hn::IfThenElseZero(hn::Gt(position, hn::Zero(d)), position), cells);
      const auto cell = hn::Min(hn::Floor(position), last_cell);
      const auto step = hn::Mul(hn::Sub(position, cell), hn::Set(d, real(Wavelet::steps)));
      hn::Store(step, d, &stencil.steps[j][i]);
      const auto entry = j == 0 ? cell : hn::MulAdd(hn::Load(d, &stencil.entries[i]), extent, cell);
      hn::Store(entry, d, &stencil.entries[i]);
    }
  }
}

template <class D>
HWY_INLINE hn::Vec<D> load(D d, const Translates& translates, std::size_t first) {
  const auto below = hn::Load(d, translates.below + first);
  const auto rise = hn::Sub(hn::Load(d, translates.above + first), below);
  return hn::MulAdd(rise, hn::Set(d, translates.share), below);
}

/// Multiplies out the functions of every column but the last, starting from `weight`.
template <class D>
HWY_INLINE void find_factors(D d, Stencil& stencil, std::size_t row, double weight) {
  const Wavelet& wavelet = stencil.wavelet;
  const std::size_t support = wavelet.support();
  double* factors = stencil.factors.data();
  const Translates first = wavelet.translates_at(stencil.steps[0][row]);
  for (std::size_t t = 0; t < support; t += hn::Lanes(d)) {
    hn::Store(hn::Mul(load(d, first, t), hn::Set(d, weight)), d, factors + t);
  }
  std::size_t count = support;
  for (std::size_t j = 1; j + 1 < stencil.steps.size(); ++j, count *= support) {
    const Translates next = wavelet.translates_at(stencil.steps[j][row]);
    // In place, so the part that is read is written last, and no store may pass the end of a part.
    for (std::size_t t = support; t-- > 0;) {
      const double value = next[t];
      double* part = factors + t * count;
      std::size_t i = 0;
      for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
        hn::StoreU(hn::Mul(hn::Load(d, factors + i), hn::Set(d, value)), d, part + i);
      }
      for (; i < count; ++i) part[i] = factors[i] * value;
    }
  }
}

/// Calls `visit(entry, factor, values)` for each vector of a row's stencil. The functions from
/// `entry` on, times the weight, are `factor * values`.
template <class D, class Visit>
HWY_INLINE void for_each_run(D d, Stencil& stencil, std::size_t row, double weight, Visit visit) {
  const auto corner = static_cast<std::size_t>(static_cast<std::int32_t>(stencil.entries[row]));
  const bool has_factors = stencil.steps.size() > 1;
  if (has_factors) find_factors(d, stencil, row, weight);
  const Translates last = stencil.wavelet.translates_at(stencil.steps.back()[row]);
  const std::uint32_t* offsets = stencil.offsets.data();
  const std::size_t runs = stencil.offsets.size();
  const double* factors = has_factors ? stencil.factors.data() : &weight;
  for (std::size_t t = 0, support = stencil.wavelet.support(); t < support; t += hn::Lanes(d)) {
    const auto values = load(d, last, t);
#pragma GCC unroll 2
    for (std::size_t run = 0; run < runs; ++run) {
      visit(corner + t + offsets[run], hn::Set(d, factors[run]), values);
    }
  }
}

/// Calls `work` with the tag of vectors that suit the wavelet. Longer ones would make neighbouring
/// runs overlap, and each load would wait for the store before it.
template <class Work>
HWY_INLINE void with_vectors(const Wavelet& wavelet, Work work) {
  if (wavelet.padded_support() == Wavelet::short_run) {
    return work(hn::CappedTag<double, Wavelet::short_run>());
  }
  work(hn::CappedTag<double, Wavelet::long_run>());
}

void add_rows(Stencil& stencil, const Block& block, const double* weights, double* sums) {
  find_cells(stencil, block);
  with_vectors(stencil.wavelet, [&](auto d) HWY_ATTR {
    for (std::size_t row = 0; row < block.rows; ++row) {
      if (weights[row] == 0) continue;
      for_each_run(d, stencil, row, weights[row],
                   [d, sums](std::size_t entry, auto factor, auto values) HWY_ATTR {
                     const auto sum = hn::MulAdd(factor, values, hn::LoadU(d, sums + entry));
                     hn::StoreU(sum, d, sums + entry);
                   });
    }
  });
}

void sum_series(Stencil& stencil, const Block& block, const double* coefficients, double* out) {
  find_cells(stencil, block);
  with_vectors(stencil.wavelet, [&](auto d) HWY_ATTR {
    for (std::size_t row = 0; row < block.rows; ++row) {
      auto sum = hn::Zero(d);
      for_each_run(d, stencil, row, 1, [&](std::size_t entry, auto factor, auto values) HWY_ATTR {
        sum = hn::MulAdd(hn::Mul(factor, values), hn::LoadU(d, coefficients + entry), sum);
      });
      out[row] = hn::GetLane(hn::SumOfLanes(d, sum));
    }
  });
}

}  // namespace densketch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace densketch {

HWY_EXPORT(add_rows);
HWY_EXPORT(sum_series);

Stencil::Stencil(const Basis& basis)
    : basis(basis), wavelet(basis.wavelet()), extent(basis.extent()), steps(basis.rank()) {
  std::size_t stride = basis.size();
  for (std::size_t j = 0; j + 1 < basis.rank(); ++j) {
    stride /= extent;
    const std::size_t count = offsets.size();
    for (std::size_t i = 0; i < count * (wavelet.support() - 1); ++i) {
      offsets.push_back(static_cast<std::uint32_t>(offsets[i] + stride));
    }
  }
  factors.resize(offsets.size() + Wavelet::long_run);
}

void add_rows(Stencil& stencil, const Block& block, const double* weights, double* sums) {
  HWY_DYNAMIC_DISPATCH(add_rows)(stencil, block, weights, sums);
}

void sum_series(Stencil& stencil, const Block& block, const double* coefficients, double* out) {
  HWY_DYNAMIC_DISPATCH(sum_series)(stencil, block, coefficients, out);
}

}  // namespace densketch
#endif
