#include "summary/binning.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <cstdlib>
#include <functional>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "summary/binning.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "summary/axis-inl.h"

HWY_BEFORE_NAMESPACE();
namespace densketch::HWY_NAMESPACE {

WeightSums weigh(const Frame& frame, const Block& block, BlockArray<double>& out) {
  const Doubles d;
  const double* weights = block.weights;
  auto total = hn::Zero(d);
  auto squares = hn::Zero(d);
  for (const Dimension& dimension : frame.dimensions) {
    const double* values = block.columns[dimension.column];
    const auto low = hn::Set(d, dimension.usable.low);
    const auto high = hn::Set(d, dimension.usable.high);
    total = squares = hn::Zero(d);
    for (std::size_t i = 0; i < round_up(block.rows, max_lanes); i += hn::Lanes(d)) {
      const auto x = hn::LoadU(d, values + i);
      auto weight = weights != nullptr ? hn::LoadU(d, weights + i) : hn::Set(d, 1.0);
      const auto usable = hn::And(hn::Ge(x, low), hn::Le(x, high));
      weight = hn::IfThenElseZero(hn::And(usable, hn::Gt(weight, hn::Zero(d))), weight);
      total = hn::Add(total, weight);
      squares = hn::Add(squares, hn::Mul(weight, weight));
      hn::Store(weight, d, &out[i]);
    }
    weights = out.data();
  }
  return {hn::GetLane(hn::SumOfLanes(d, total)), hn::GetLane(hn::SumOfLanes(d, squares))};
}

void add_dither(Dither dither, double step, const double* values, std::size_t count, double* out) {
  const Doubles d;
  auto row = hn::Iota(d, 0);
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto turns = hn::MulAdd(row, hn::Set(d, dither.advance), hn::Set(d, dither.start));
    const auto offset = hn::Sub(hn::Sub(turns, hn::Floor(turns)), hn::Set(d, 0.5));
    hn::Store(hn::MulAdd(offset, hn::Set(d, step), hn::LoadU(d, values + i)), d, out + i);
    row = hn::Add(row, hn::Set(d, real(hn::Lanes(d))));
  }
}

void place_on_nodes(const Axis& axis, const double* values, std::size_t count, float* out) {
  const Interval nodes{0, axis.last()};
  // Beyond e^80 scales, a distance would overflow a float.
  if (axis.warp.is_linear() || axis.cell * axis.last() < 80) {
    positions(axis, values, count, nodes, out);
    return;
  }
  BlockArray<double> exact;
  positions(axis, values, count, nodes, exact.data());
  for (std::size_t i = 0; i < count; ++i) out[i] = static_cast<float>(exact[i]);
}

void move_atoms_to_slots(const Dimension& dimension, const double* values, std::size_t count,
                         float* out) {
  const Doubles d;
  const hn::Rebind<float, Doubles> narrow;
  double slot = real(dimension.axis.nodes);
  for (const double atom : dimension.ties.atoms) {
    for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
      const auto found = hn::Eq(hn::LoadU(d, values + i), hn::Set(d, atom));
      // Slots come after the nodes, so the greater position wins.
      const auto position = hn::DemoteTo(narrow, hn::IfThenElseZero(found, hn::Set(d, slot)));
      hn::Store(hn::Max(position, hn::Load(narrow, out + i)), narrow, out + i);
    }
    slot += 1;
  }
}

void locate(const Frame& frame, const Block& block, std::uint64_t first_row, Positions& out) {
  const std::size_t count = round_up(block.rows, max_lanes);

  std::array<BlockArray<double>, max_wavelet_columns> dithered;
  std::array<const double*, max_wavelet_columns> values{};
  BlockArray<double> residuals;
  for (std::size_t j = 0; j < frame.rank(); ++j) {
    const Dimension& dimension = frame.dimensions[j];
    const double* given = block.columns[dimension.column];
    values[j] = given;
    if (dimension.ties.step > 0) {
      add_dither({dimension.column, first_row}, dimension.ties.step, given, count,
                 dithered[j].data());
      values[j] = dithered[j].data();
    }
    subtract_shear(dimension.shear, values.data(), values[j], count, residuals.data());
    place_on_nodes(dimension.axis, dimension.shear.empty() ? values[j] : residuals.data(), count,
                   out[j].data());
    move_atoms_to_slots(dimension, given, count, out[j].data());
  }
}

/// Rows split into the first entry of their cell, and the shares that go to its corners.
template <std::size_t Rank>
struct Cells {
  BlockArray<std::int32_t> entries;
  /// How far into the cell a row lies, along each dimension but the last.
  std::array<BlockArray<float>, Rank - 1> fractions;
  /// The two shares along the last dimension, where the corners are adjacent.
  alignas(64) std::array<float, 2 * block_rows> pairs;
};

template <std::size_t Rank>
using Strides = std::array<std::size_t, Rank>;

template <std::size_t Rank>
HWY_INLINE void split(const Positions& positions, Strides<Rank> strides, std::size_t count,
                      Cells<Rank>& cells) {
  const hn::ScalableTag<float> d;
  const hn::RebindToSigned<decltype(d)> di;
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    // Exact, since a frame has fewer than 2^24 entries.
    auto entry = hn::Zero(d);
    for (std::size_t j = 0; j < Rank; ++j) {
      const auto position = hn::Load(d, &positions[j][i]);
      const auto node = hn::Floor(position);
      const auto fraction = hn::Sub(position, node);
      entry = hn::MulAdd(node, hn::Set(d, static_cast<float>(strides[j])), entry);
      if (j + 1 < Rank) {
        hn::Store(fraction, d, &cells.fractions[j][i]);
      } else {
        hn::StoreInterleaved2(hn::Sub(hn::Set(d, 1.0F), fraction), fraction, d,
                              &cells.pairs[2 * i]);
      }
    }
    hn::Store(hn::ConvertTo(di, entry), di, &cells.entries[i]);
  }
}

using Pair = hn::CappedTag<double, 2>;
using NarrowPair = hn::Rebind<float, Pair>;

template <std::size_t Dimension, std::size_t Rank>
HWY_INLINE void add_to_corners(const Cells<Rank>& cells, const Strides<Rank>& strides,
                               std::size_t row, hn::Vec<Pair> pair, double* corner) {
  const Pair d;
  if constexpr (Dimension + 1 == Rank) {
    hn::StoreU(hn::Add(hn::LoadU(d, corner), pair), d, corner);
  } else {
    const auto fraction = hn::Set(NarrowPair(), cells.fractions[Dimension][row]);
    const auto upper = hn::Mul(pair, hn::PromoteTo(d, fraction));
    add_to_corners<Dimension + 1>(cells, strides, row, hn::Sub(pair, upper), corner);
    add_to_corners<Dimension + 1>(cells, strides, row, upper, corner + strides[Dimension]);
  }
}

template <std::size_t Dimension, std::size_t Rank>
HWY_INLINE void prefetch_corners(const Strides<Rank>& strides, const double* corner) {
  if constexpr (Dimension + 1 == Rank) {
    hwy::Prefetch(corner);
  } else {
    prefetch_corners<Dimension + 1>(strides, corner);
    prefetch_corners<Dimension + 1>(strides, corner + strides[Dimension]);
  }
}

template <std::size_t Rank, bool Weighted>
void scatter_in(const Frame& frame, const Block& block, const Positions& positions,
                const double* weights, double* sums) {
  const std::size_t count = block.rows;
  Strides<Rank> strides;
  for (std::size_t j = 0; j < Rank; ++j) strides[j] = frame.stride(j);
  Cells<Rank> cells;
  split(positions, strides, count, cells);

  const Pair d;
  const auto pair_of = [&](std::size_t row, std::size_t lane) HWY_ATTR {
    const auto pair = hn::PromoteTo(d, hn::Load(NarrowPair(), &cells.pairs[2 * row + lane]));
    return Weighted ? hn::Mul(pair, hn::Set(d, weights[row])) : pair;
  };
  const auto add_row = [&](std::size_t row) HWY_ATTR {
    for (std::size_t lane = 0; lane < 2; lane += hn::Lanes(d)) {
      add_to_corners<0>(cells, strides, row, pair_of(row, lane), sums + cells.entries[row] + lane);
    }
  };
  std::size_t row = 0;
  if constexpr (Rank == 1) {
    // This grid is in cache, which leaves the memory bus free to fetch the column's next block.
    constexpr std::size_t group = 4;
    const std::size_t column = frame.dimensions[0].column;
    const std::ptrdiff_t stride = block.upcoming[column].stride;
    const char* upcoming = static_cast<const char*>(block.upcoming[column].data);
    // Sorted rows fall in one cell, where each addition would wait for the store before it.
    const bool clumped = std::abs(cells.entries[0] - cells.entries[count - 1]) <= 8;
    for (; row + group <= count; row += group) {
      hwy::Prefetch(upcoming + static_cast<std::ptrdiff_t>(row + column % group) * stride);
      const std::int32_t* entries = &cells.entries[row];
      if (clumped && std::equal(entries, entries + group - 1, entries + 1, std::equal_to())) {
        for (std::size_t lane = 0; lane < 2; lane += hn::Lanes(d)) {
          const auto sum = hn::Add(hn::Add(pair_of(row, lane), pair_of(row + 1, lane)),
                                   hn::Add(pair_of(row + 2, lane), pair_of(row + 3, lane)));
          add_to_corners<0>(cells, strides, row, sum, sums + entries[0] + lane);
        }
        continue;
      }
#pragma GCC unroll 4
      for (std::size_t k = 0; k < group; ++k) add_row(row + k);
    }
  } else {
    constexpr std::size_t ahead = 64 >> Rank;
    for (; row + ahead < count; ++row) {
      prefetch_corners<0>(strides, sums + cells.entries[row + ahead]);
      add_row(row);
    }
  }
  for (; row < count; ++row) add_row(row);
}

void scatter(const Frame& frame, const Block& block, const Positions& positions,
             const double* weights, double* sums) {
  constexpr std::array plain = {scatter_in<1, false>, scatter_in<2, false>, scatter_in<3, false>,
                                scatter_in<4, false>};
  constexpr std::array weighted = {scatter_in<1, true>, scatter_in<2, true>, scatter_in<3, true>,
                                   scatter_in<4, true>};
  (weights == nullptr ? plain : weighted)[frame.rank() - 1](frame, block, positions, weights, sums);
}

}  // namespace densketch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace densketch {

HWY_EXPORT(locate);
HWY_EXPORT(weigh);
HWY_EXPORT(scatter);

void locate(const Frame& frame, const Block& block, std::uint64_t first_row, Positions& out) {
  HWY_DYNAMIC_DISPATCH(locate)(frame, block, first_row, out);
}

WeightSums weigh(const Frame& frame, const Block& block, BlockArray<double>& out) {
  return HWY_DYNAMIC_DISPATCH(weigh)(frame, block, out);
}

void scatter(const Frame& frame, const Block& block, const Positions& positions,
             const double* weights, double* sums) {
  HWY_DYNAMIC_DISPATCH(scatter)(frame, block, positions, weights, sums);
}

}  // namespace densketch
#endif
