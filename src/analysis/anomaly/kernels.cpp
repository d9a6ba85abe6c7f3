#include "analysis/anomaly/kernels.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/numbers.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "analysis/anomaly/kernels.cpp"
#include <hwy/foreach_target.h>
// The targets come first.
#include <hwy/contrib/math/math-inl.h>

#include "analysis/floats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace densketch::anomaly::HWY_NAMESPACE {
using namespace floats::HWY_NAMESPACE;

constexpr Floats d;
constexpr std::size_t lanes = hn::MaxLanes(d);

HWY_INLINE void add_to(float* sums, Vector values) {
  hn::Store(hn::Add(hn::Load(d, sums), values), d, sums);
}

void compress_block(const ColumnModel& column, const double* x, std::size_t count, float* t) {
  // An offset needs double's digits. What is left of the value does not.
  const hn::CappedTag<double, max_lanes> wide;
  const hn::Rebind<float, decltype(wide)> narrow;
  const auto centre = hn::Set(wide, column.centre);
  const auto per_scale = hn::Set(wide, column.per_scale);
  for (std::size_t i = 0; i < round_up(count, max_lanes); i += hn::Lanes(wide)) {
    const auto scaled = hn::Mul(hn::Sub(hn::LoadU(wide, x + i), centre), per_scale);
    hn::Store(hn::DemoteTo(narrow, scaled), narrow, t + i);
  }
  const Vector squarable = all(1e18F);
  for (std::size_t i = 0; i < count; i += lanes) {
    const Vector scaled = hn::Load(d, t + i);
    const Vector size = hn::Min(hn::Abs(scaled), squarable);
    const Vector asinh = Logarithm(hn::Add(size, hn::Sqrt(hn::MulAdd(size, size, all(1))))).value();
    hn::Store(hn::IfThenElse(hn::IsNaN(scaled), scaled, hn::CopySign(asinh, scaled)), d, t + i);
  }
}

void standardise_block(const ColumnModel& column, std::size_t count, float* values,
                       ColumnSums& sums) {
  constexpr float reach = ColumnModel::reach;
  constexpr float cells = ColumnModel::cells;
  const hn::RebindToSigned<Floats> indices;
  const Vector mean = all(column.mean);
  const Vector per_deviation = all(1 / column.deviation);
  const Vector fence = all(ColumnModel::fence * column.deviation);
  BlockArray<float> counted;
  for (std::size_t i = 0; i < count; i += lanes) {
    const Vector raw = hn::Sub(hn::Load(d, values + i), mean);
    const auto is_gap = hn::IsNaN(raw);
    const Vector t = hn::IfThenZeroElse(is_gap, raw);
    const Vector s = hn::Mul(t, per_deviation);
    const Vector z =
        hn::Div(s, hn::Sqrt(hn::MulAdd(hn::Mul(s, s), all(1 / reach / reach), all(1))));
    hn::Store(z, d, values + i);
    hn::Store(hn::IfThenZeroElse(is_gap, all(ColumnModel::rarity_unit)), d, &counted[i]);
    add_to(&sums.excess[i], hn::Max(hn::Sub(hn::Abs(t), fence), all(0)));
    add_to(&sums.gaps[i], hn::IfThenElseZero(is_gap, all(1)));
  }
  // Two short loops overlap their turns better than one long one.
  for (std::size_t i = 0; i < count; i += lanes) {
    const Vector position =
        hn::MulAdd(hn::Load(d, values + i), all(cells / 2 / reach), all(cells / 2));
    const auto node = hn::Min(hn::Max(hn::ConvertTo(indices, position), hn::Zero(indices)),
                              hn::Set(indices, std::int32_t{ColumnModel::cells - 1}));
    const auto ends = hn::GatherIndex(indices, column.rarities.data(), node);
    const Vector low = hn::ConvertTo(d, hn::ShiftRight<16>(ends));
    const Vector high = hn::ConvertTo(d, hn::And(ends, hn::Set(indices, 0xffff)));
    const Vector units =
        hn::MulAdd(hn::Sub(position, hn::ConvertTo(d, node)), hn::Sub(high, low), low);
    add_to(&sums.rarity[i], hn::Mul(units, hn::Load(d, &counted[i])));
  }
}

void measure_block(const Cluster& cluster, const float* z, std::size_t count, float* squares) {
  // A tile of the matrix's rows by three vectors of the table's fills the registers.
  constexpr std::size_t tile = Cluster::tile;
  constexpr std::size_t vectors = 3;
  static_assert(lane_stride % (vectors * lanes) == 0);
  const std::size_t width = cluster.width();
  for (std::size_t i = 0; i < count; i += vectors * lanes) {
    std::fill_n(squares + i, vectors * lanes, 0.0F);
    const float* entries = cluster.tiles.data();
    for (std::size_t top = 0; top < width; top += tile) {
      std::array<std::array<Vector, vectors>, tile> sums;
      for (auto& row : sums) row[0] = row[1] = row[2] = all(*entries++);
      const float* lane = z + i;
      for (std::size_t left = std::min(top + tile, width); left > 0; --left, lane += lane_stride) {
        const Vector first = hn::Load(d, lane);
        const Vector second = hn::Load(d, lane + lanes);
        const Vector third = hn::Load(d, lane + 2 * lanes);
        for (auto& row : sums) {
          const Vector entry = all(*entries++);
          row[0] = hn::MulAdd(entry, first, row[0]);
          row[1] = hn::MulAdd(entry, second, row[1]);
          row[2] = hn::MulAdd(entry, third, row[2]);
        }
      }
      for (std::size_t v = 0; v < vectors; ++v) {
        Vector square = hn::Load(d, squares + i + v * lanes);
        for (const auto& row : sums) square = hn::MulAdd(row[v], row[v], square);
        hn::Store(square, d, squares + i + v * lanes);
      }
    }
  }
}

void add_parts_block(const Cluster& cluster, const float* z, const float* shares, std::size_t count,
                     float* parts) {
  constexpr std::size_t vectors = 8;
  const std::size_t width = cluster.width();
  const Buffer<float> precision(cluster.precision.begin(), cluster.precision.end());
  Buffer<float> deviations(width * vectors * lanes);
  for (std::size_t i = 0; i < count; i += vectors * lanes) {
    const auto deviation = [&](std::size_t j, std::size_t v) {
      return &deviations[(j * vectors + v) * lanes];
    };
    for (std::size_t j = 0; j < width; ++j) {
      const Vector mean = all(static_cast<float>(cluster.mean[j]));
      for (std::size_t v = 0; v < vectors; ++v) {
        hn::Store(hn::Sub(hn::Load(d, z + j * lane_stride + i + v * lanes), mean), d,
                  deviation(j, v));
      }
    }
    for (std::size_t j = 0; j < width; ++j) {
      std::array<Vector, vectors> pulls;
      for (Vector& pull : pulls) pull = all(0);
      for (std::size_t other = 0; other < width; ++other) {
        const Vector entry = all(precision[j * width + other]);
        for (std::size_t v = 0; v < vectors; ++v) {
          pulls[v] = hn::MulAdd(entry, hn::Load(d, deviation(other, v)), pulls[v]);
        }
      }
      for (std::size_t v = 0; v < vectors; ++v) {
        const Vector part = hn::Mul(pulls[v], hn::Load(d, deviation(j, v)));
        add_to(parts + j * lane_stride + i + v * lanes,
               hn::Mul(part, hn::Load(d, shares + i + v * lanes)));
      }
    }
  }
}

void soft_minimum_block(const float* costs, std::size_t terms, std::size_t count, float* out) {
  const Vector negligible = all(-30);
  for (std::size_t i = 0; i < count; i += lanes) {
    const auto cost = [&](std::size_t k)
                          HWY_ATTR { return hn::Load(d, costs + k * lane_stride + i); };
    Vector least = cost(0);
    for (std::size_t k = 1; k < terms; ++k) least = hn::Min(least, cost(k));
    Vector sum = all(0);
    for (std::size_t k = 0; k < terms; ++k) {
      sum = hn::Add(sum, hn::Exp(d, hn::Max(hn::Sub(least, cost(k)), negligible)));
    }
    hn::Store(hn::Sub(least, Logarithm(sum).value()), d, out + i);
  }
}

}  // namespace densketch::anomaly::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace densketch::anomaly {

HWY_EXPORT(compress_block);
HWY_EXPORT(standardise_block);
HWY_EXPORT(measure_block);
HWY_EXPORT(add_parts_block);
HWY_EXPORT(soft_minimum_block);

void compress(const ColumnModel& column, const double* x, std::size_t count, float* t) {
  HWY_DYNAMIC_DISPATCH(compress_block)(column, x, count, t);
}

void standardise(const ColumnModel& column, std::size_t count, float* values, ColumnSums& sums) {
  HWY_DYNAMIC_DISPATCH(standardise_block)(column, count, values, sums);
}

void measure(const Cluster& cluster, const float* z, std::size_t count, float* squares) {
  HWY_DYNAMIC_DISPATCH(measure_block)(cluster, z, count, squares);
}

void add_parts(const Cluster& cluster, const float* z, const float* shares, std::size_t count,
               float* parts) {
  HWY_DYNAMIC_DISPATCH(add_parts_block)(cluster, z, shares, count, parts);
}

void soft_minimum(const float* costs, std::size_t terms, std::size_t count, float* out) {
  HWY_DYNAMIC_DISPATCH(soft_minimum_block)(costs, terms, count, out);
}

}  // namespace densketch::anomaly
#endif
