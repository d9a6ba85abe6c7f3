// `Axis::position` and `Axis::slope` for a block of values, compiled once for each CPU target.
#if defined(DENSKETCH_SUMMARY_AXIS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DENSKETCH_SUMMARY_AXIS_INL_H
#undef DENSKETCH_SUMMARY_AXIS_INL_H
#else
#define DENSKETCH_SUMMARY_AXIS_INL_H
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <type_traits>

#include "summary/axis.h"
#include "summary/block.h"

HWY_BEFORE_NAMESPACE();
namespace densketch::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::ScalableTag<double>;

template <class T>
HWY_INLINE void store_as(hn::Vec<Doubles> values, T* out) {
  if constexpr (std::is_same_v<T, double>) {
    hn::StoreU(values, Doubles(), out);
  } else {
    const hn::Rebind<T, Doubles> narrow;
    hn::StoreU(hn::DemoteTo(narrow, values), narrow, out);
  }
}

/// NaN goes to `low` on every target, so the result is always safe to index with.
template <class D>
HWY_INLINE hn::Vec<D> clamp_position(D d, hn::Vec<D> t, double low, double high) {
  const auto least = hn::Set(d, static_cast<hn::TFromD<D>>(low));
  const auto most = hn::Set(d, static_cast<hn::TFromD<D>>(high));
  return hn::IfThenElse(hn::Gt(t, least), hn::Min(t, most), least);
}

/// Writes the position of each value, kept within `range`, and if asked the axis's slope there.
/// In float, a warp takes a third of the time, and still places a value to a hundredth of a cell.
template <class T>
void positions(const Axis& axis, const double* x, std::size_t count, Interval range, T* out,
               std::type_identity_t<T>* slopes = nullptr) {
  const Doubles d;
  const auto per_cell = hn::Set(d, 1 / axis.cell);
  const auto origin = hn::Set(d, axis.origin);
  count = round_up(count, max_lanes);
  if (axis.warp.is_linear()) {
    for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
      const auto t = hn::Mul(hn::Sub(hn::LoadU(d, x + i), origin), per_cell);
      store_as(clamp_position(d, t, range.low, range.high), out + i);
      if (slopes != nullptr) store_as(per_cell, slopes + i);
    }
    return;
  }

  // First the distance from the nearest focus, which needs double's digits.
  const std::span<const Warp::Piece> pieces = axis.warp.pieces();
  std::array<double, Warp::max_foci> per_scales;
  for (std::size_t k = 0; k < pieces.size(); ++k) per_scales[k] = 1 / pieces[k].scale;
  const auto first_centre = hn::Set(d, pieces[0].centre);
  const auto first_per_scale = hn::Set(d, 1 / pieces[0].scale);
  const auto first_offset = hn::Set(d, pieces[0].offset);
  BlockArray<T> distances;
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto value = hn::LoadU(d, x + i);
    auto centre = first_centre;
    auto per_scale = first_per_scale;
    auto offset = first_offset;
    for (std::size_t k = 1; k < pieces.size(); ++k) {
      const auto reached = hn::Ge(value, hn::Set(d, pieces[k].start));
      centre = hn::IfThenElse(reached, hn::Set(d, pieces[k].centre), centre);
      per_scale = hn::IfThenElse(reached, hn::Set(d, per_scales[k]), per_scale);
      offset = hn::IfThenElse(reached, hn::Set(d, pieces[k].offset), offset);
    }
    store_as(hn::Mul(hn::Sub(value, centre), per_scale), &distances[i]);
    store_as(hn::Mul(hn::Sub(offset, origin), per_cell), out + i);
    if (slopes != nullptr) store_as(hn::Mul(per_scale, per_cell), slopes + i);
  }

  // Then asinh z = log(|z| + hypot(z, 1)), with the sign of z.
  const hn::ScalableTag<T> dt;
  const auto farthest = hn::Set(dt, static_cast<T>(sizeof(T) == 4 ? 1e38 : Warp::max_distance));
  const auto cells = hn::Set(dt, static_cast<T>(1 / axis.cell));
  for (std::size_t i = 0; i < count; i += hn::Lanes(dt)) {
    const auto z = hn::Load(dt, &distances[i]);
    const auto size = hn::Min(hn::Abs(z), farthest);
    const auto squarable = hn::Min(size, hn::Set(dt, T{1 << 30}));
    const auto hypot = hn::Max(size, hn::Sqrt(hn::MulAdd(squarable, squarable, hn::Set(dt, T{1}))));
    hn::Store(hn::CopySign(hn::Add(size, hypot), z), dt, &distances[i]);
    if (slopes != nullptr) hn::StoreU(hn::Div(hn::LoadU(dt, slopes + i), hypot), dt, slopes + i);
  }
  // In a loop of its own, since each vector's steps wait for one another.
  for (std::size_t i = 0; i < count; i += hn::Lanes(dt)) {
    const auto sum = hn::Load(dt, &distances[i]);
    const auto asinh = hn::CopySign(hn::Log(dt, hn::Abs(sum)), sum);
    const auto t = hn::MulAdd(asinh, cells, hn::LoadU(dt, out + i));
    hn::StoreU(clamp_position(dt, t, range.low, range.high), dt, out + i);
  }
}

}  // namespace densketch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
