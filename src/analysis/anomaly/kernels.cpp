#include "analysis/anomaly/kernels.h"

#include <array>
#include <cstdint>

#include "base/numbers.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "analysis/anomaly/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace densketch::anomaly::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Vector = hn::Vec<Floats>;
constexpr Floats d;
constexpr std::size_t lanes = hn::MaxLanes(d);

HWY_INLINE Vector all(float value) { return hn::Set(d, value); }

HWY_INLINE void add_to(float* sums, Vector values) {
  hn::Store(hn::Add(hn::Load(d, sums), values), d, sums);
}

void compress_block(const ColumnModel& column, const double* x, std::size_t count, float* t) {
  // An offset needs double's digits. What is left of the value does not.
  const hn::ScalableTag<double> wide;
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
    const Vector asinh = hn::Log(d, hn::Add(size, hn::Sqrt(hn::MulAdd(size, size, all(1)))));
    hn::Store(hn::IfThenElse(hn::IsNaN(scaled), scaled, hn::CopySign(asinh, scaled)), d, t + i);
  }
}

void standardise_block(const ColumnModel& column, std::size_t count, float* values,
                       ColumnSums& sums) {
  constexpr float reach = ColumnModel::reach;
  constexpr float cells = ColumnModel::cells;
  const hn::RebindToSigned<Floats> indices;
  const float* rarities = column.rarities.data();
  const Vector mean = all(column.mean);
  const Vector per_deviation = all(1 / column.deviation);
  const Vector fence = all(ColumnModel::fence * column.deviation);
  for (std::size_t i = 0; i < count; i += lanes) {
    const Vector raw = hn::Sub(hn::Load(d, values + i), mean);
    const auto is_gap = hn::IsNaN(raw);
    const Vector t = hn::IfThenZeroElse(is_gap, raw);
    const Vector s = hn::Mul(t, per_deviation);
    const Vector z =
        hn::Div(s, hn::Sqrt(hn::MulAdd(hn::Mul(s, s), all(1 / reach / reach), all(1))));
    hn::Store(z, d, values + i);

    const Vector position = hn::MulAdd(z, all(cells / 2 / reach), all(cells / 2));
    const auto node = hn::Min(hn::Max(hn::ConvertTo(indices, position), hn::Zero(indices)),
                              hn::Set(indices, std::int32_t{ColumnModel::cells - 1}));
    const Vector low = hn::GatherIndex(d, rarities, node);
    const Vector rise = hn::Sub(hn::GatherIndex(d, rarities + 1, node), low);
    const Vector rarity = hn::MulAdd(hn::Sub(position, hn::ConvertTo(d, node)), rise, low);
    add_to(&sums.rarity[i], hn::IfThenZeroElse(is_gap, rarity));
    add_to(&sums.excess[i], hn::Max(hn::Sub(hn::Abs(t), fence), all(0)));
    add_to(&sums.gaps[i], hn::IfThenElseZero(is_gap, all(1)));
  }
}

void measure_block(const Cluster& cluster, const float* z, std::size_t count, float* squares) {
  // A tile of the matrix's rows by two vectors of the table's stays in registers.
  constexpr std::size_t tile = Cluster::tile;
  const std::size_t width = cluster.width();
  for (std::size_t i = 0; i < count; i += 2 * lanes) {
    Vector first_sum = all(0);
    Vector second_sum = all(0);
    const float* entries = cluster.tiles.data();
    for (std::size_t top = 0; top < width; top += tile) {
      std::array<Vector, tile> first;
      std::array<Vector, tile> second;
      for (std::size_t a = 0; a < tile; ++a) first[a] = second[a] = all(*entries++);
      for (std::size_t j = 0; j < std::min(top + tile, width); ++j) {
        const Vector first_z = hn::Load(d, z + j * lane_stride + i);
        const Vector second_z = hn::Load(d, z + j * lane_stride + i + lanes);
        for (std::size_t a = 0; a < tile; ++a) {
          const Vector entry = all(*entries++);
          first[a] = hn::MulAdd(entry, first_z, first[a]);
          second[a] = hn::MulAdd(entry, second_z, second[a]);
        }
      }
      for (std::size_t a = 0; a < tile; ++a) {
        first_sum = hn::MulAdd(first[a], first[a], first_sum);
        second_sum = hn::MulAdd(second[a], second[a], second_sum);
      }
    }
    hn::Store(first_sum, d, squares + i);
    hn::Store(second_sum, d, squares + i + lanes);
  }
}

void soft_minimum_block(const float* costs, std::size_t terms, std::size_t count, float* out) {
  const Vector negligible = all(-30);
  for (std::size_t i = 0; i < count; i += lanes) {
    const auto cost = [&](std::size_t k)
                          HWY_ATTR { return hn::Load(d, costs + k * lane_stride + i); };
    Vector least = cost(0);
    for (std::size_t k = 1; k < terms; ++k) least = hn::Min(least, cost(k));
    Vector total = all(0);
    for (std::size_t k = 0; k < terms; ++k) {
      total = hn::Add(total, hn::Exp(d, hn::Max(hn::Sub(least, cost(k)), negligible)));
    }
    hn::Store(hn::Sub(least, hn::Log(d, total)), d, out + i);
  }
}

}  // namespace densketch::anomaly::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace densketch::anomaly {

HWY_EXPORT(compress_block);
HWY_EXPORT(standardise_block);
HWY_EXPORT(measure_block);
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

void soft_minimum(const float* costs, std::size_t terms, std::size_t count, float* out) {
  HWY_DYNAMIC_DISPATCH(soft_minimum_block)(costs, terms, count, out);
}

}  // namespace densketch::anomaly
#endif
