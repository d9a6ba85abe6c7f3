#include "summary/binning.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "summary/binning.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "summary/axis-inl.h"

HWY_BEFORE_NAMESPACE();
namespace densketch::HWY_NAMESPACE {

void weigh_complete_rows(const Frame& frame, const Block& block, Located& out) {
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
      hn::Store(weight, d, &out.weights[i]);
    }
    weights = out.weights.data();
  }
  out.weight = hn::GetLane(hn::SumOfLanes(d, total));
  out.squared_weights = hn::GetLane(hn::SumOfLanes(d, squares));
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

void locate_rows(const Frame& frame, const Block& block, std::uint64_t first_row, Located& out) {
  const std::size_t count = round_up(block.rows, max_lanes);
  weigh_complete_rows(frame, block, out);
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
                   out.positions[j].data());
    move_atoms_to_slots(dimension, given, count, out.positions[j].data());
  }
}

/// Rows split into the first entry of their cell, and the shares that go to its corners.
template <std::size_t Rank>
struct Cells {
  BlockArray<std::int32_t> entries;
  /// How far into the cell a row lies, along each dimension but the last.
  std::array<BlockArray<double>, Rank - 1> fractions;
  /// A row's weight as shared along the last dimension, where the two corners are adjacent.
  alignas(64) std::array<double, 2 * block_rows> pairs;
  std::array<std::size_t, Rank> strides;
};

template <std::size_t Rank>
HWY_INLINE void split(const Located& rows, std::size_t count, Cells<Rank>& cells) {
  const Doubles d;
  const hn::Rebind<float, Doubles> narrow;
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    auto entry = hn::Zero(d);
    for (std::size_t j = 0; j < Rank; ++j) {
      const auto position = hn::PromoteTo(d, hn::Load(narrow, &rows.positions[j][i]));
      const auto node = hn::Floor(position);
      const auto fraction = hn::Sub(position, node);
      entry = Rank == 1 ? node : hn::MulAdd(node, hn::Set(d, real(cells.strides[j])), entry);
      if (j + 1 < Rank) {
        hn::Store(fraction, d, &cells.fractions[j][i]);
      } else {
        const auto weight = hn::Load(d, &rows.weights[i]);
        const auto upper = hn::Mul(weight, fraction);
        hn::StoreInterleaved2(hn::Sub(weight, upper), upper, d, &cells.pairs[2 * i]);
      }
    }
    store_as(entry, &cells.entries[i]);
  }
}

using Pair = hn::CappedTag<double, 2>;

template <std::size_t Dimension, std::size_t Rank>
HWY_INLINE void add_to_corners(const Cells<Rank>& cells, std::size_t row, hn::Vec<Pair> pair,
                               double* HWY_RESTRICT corner) {
  const Pair d;
  if constexpr (Dimension + 1 == Rank) {
    hn::StoreU(hn::Add(hn::LoadU(d, corner), pair), d, corner);
  } else {
    const auto upper = hn::Mul(pair, hn::Set(d, cells.fractions[Dimension][row]));
    add_to_corners<Dimension + 1>(cells, row, hn::Sub(pair, upper), corner);
    add_to_corners<Dimension + 1>(cells, row, upper, corner + cells.strides[Dimension]);
  }
}

template <std::size_t Rank>
void scatter_in(const Frame& frame, const Located& rows, std::size_t count, double* sums) {
  Cells<Rank> cells;
  for (std::size_t j = 0; j < Rank; ++j) cells.strides[j] = frame.stride(j);
  split(rows, count, cells);
  const Pair d;
#pragma GCC unroll 2
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t lane = 0; lane < 2; lane += hn::Lanes(d)) {
      add_to_corners<0>(cells, i, hn::Load(d, &cells.pairs[2 * i + lane]),
                        sums + cells.entries[i] + lane);
    }
  }
}

void scatter_rows(const Frame& frame, const Located& rows, std::size_t count, double* sums) {
  constexpr std::array by_rank = {scatter_in<1>, scatter_in<2>, scatter_in<3>, scatter_in<4>};
  by_rank[frame.rank() - 1](frame, rows, count, sums);
}

}  // namespace densketch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace densketch {

HWY_EXPORT(locate_rows);
HWY_EXPORT(scatter_rows);

void locate(const Frame& frame, const Block& block, std::uint64_t first_row, Located& out) {
  HWY_DYNAMIC_DISPATCH(locate_rows)(frame, block, first_row, out);
}

void scatter(const Frame& frame, const Located& rows, std::size_t count, double* sums) {
  HWY_DYNAMIC_DISPATCH(scatter_rows)(frame, rows, count, sums);
}

}  // namespace densketch
#endif
