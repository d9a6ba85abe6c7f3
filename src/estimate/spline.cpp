#include "estimate/spline.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "estimate/spline.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "summary/axis-inl.h"

HWY_BEFORE_NAMESPACE();
namespace densketch::HWY_NAMESPACE {

/// The weights of nodes i - 1 to i + 2 at position i + f.
template <class D>
HWY_INLINE std::array<hn::Vec<D>, 4> basis(D d, hn::Vec<D> f) {
  const auto constant = [&](double value)
                            HWY_ATTR { return hn::Set(d, static_cast<hn::TFromD<D>>(value)); };
  const auto outer = [&](auto z)
                         HWY_ATTR { return hn::Mul(hn::Mul(z, z), hn::Mul(z, constant(1.0 / 6))); };
  const auto inner = [&](auto z) HWY_ATTR {
    return hn::MulAdd(hn::Mul(z, z), hn::MulAdd(z, constant(0.5), constant(-1)), constant(2.0 / 3));
  };
  const auto g = hn::Sub(constant(1), f);
  return {outer(g), inner(f), inner(g), outer(f)};
}

void place(const Axis& axis, const double* x, std::size_t count, Interval range, double* out,
           double* slopes) {
  positions(axis, x, count, range, out, slopes);
}

void take_values(const Axis& axis, double* positions, std::size_t count) {
  const Doubles d;
  const std::span<const Warp::Piece> pieces = axis.warp.pieces();
  std::array<double, Warp::max_foci> starts;
  for (std::size_t k = 1; k < pieces.size(); ++k) starts[k] = pieces[k](pieces[k].start);
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    auto u =
        hn::MulAdd(hn::LoadU(d, positions + i), hn::Set(d, axis.cell), hn::Set(d, axis.origin));
    if (!pieces.empty()) {
      auto centre = hn::Set(d, pieces[0].centre);
      auto scale = hn::Set(d, pieces[0].scale);
      auto offset = hn::Set(d, pieces[0].offset);
      for (std::size_t k = 1; k < pieces.size(); ++k) {
        const auto reached = hn::Ge(u, hn::Set(d, starts[k]));
        centre = hn::IfThenElse(reached, hn::Set(d, pieces[k].centre), centre);
        scale = hn::IfThenElse(reached, hn::Set(d, pieces[k].scale), scale);
        offset = hn::IfThenElse(reached, hn::Set(d, pieces[k].offset), offset);
      }
      u = hn::MulAdd(hn::Sinh(d, hn::Sub(u, offset)), scale, centre);
    }
    hn::StoreU(u, d, positions + i);
  }
}

void spline_at(const double* coefficients, const double* positions, std::size_t count,
               double* out) {
  // A point's four coefficients are adjacent, and one copy of them is far quicker than four
  // gathers.
  const Doubles d;
  count = round_up(count, max_lanes);
  alignas(64) std::array<double, 4 * block_rows> fours;
  for (std::size_t i = 0; i < count; ++i) {
    std::memcpy(&fours[4 * i], coefficients + static_cast<std::int32_t>(positions[i]),
                4 * sizeof(double));
  }
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto position = hn::LoadU(d, positions + i);
    const auto w = basis(d, hn::Sub(position, hn::Floor(position)));
    std::array<hn::Vec<Doubles>, 4> c;
    hn::LoadInterleaved4(d, &fours[4 * i], c[0], c[1], c[2], c[3]);
    hn::StoreU(hn::Add(hn::MulAdd(w[0], c[0], hn::Mul(w[1], c[1])),
                       hn::MulAdd(w[2], c[2], hn::Mul(w[3], c[3]))),
               d, out + i);
  }
}

void make_stencils(const double* positions, std::size_t count, Stencils& out) {
  const Doubles d;
  const hn::Rebind<float, Doubles> narrow;
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto position = hn::LoadU(d, positions + i);
    const auto node = hn::Floor(position);
    store_as(hn::Sub(node, hn::Set(d, 1.0)), &out.first[i]);
    const auto w = basis(narrow, hn::DemoteTo(narrow, hn::Sub(position, node)));
    hn::StoreInterleaved4(w[0], w[1], w[2], w[3], narrow, &out.weights[4 * i]);
  }
}

using Quad = hn::CappedTag<float, 4>;

/// Sums over all dimensions but the last, whose four entries are adjacent and make the lanes.
template <std::size_t Outer>
HWY_INLINE hn::Vec<Quad> fold(const float* corner, const std::size_t* strides,
                              const Stencils* stencils, std::size_t point) {
  const Quad d;
  if constexpr (Outer == 0) {
    return hn::LoadU(d, corner);
  } else {
    auto sum = hn::Mul(hn::Set(d, stencils->weights[4 * point]),
                       fold<Outer - 1>(corner, strides + 1, stencils + 1, point));
#pragma GCC unroll 3
    for (std::size_t k = 1; k < 4; ++k) {
      const auto inner = fold<Outer - 1>(corner + k * *strides, strides + 1, stencils + 1, point);
      sum = hn::MulAdd(hn::Set(d, stencils->weights[4 * point + k]), inner, sum);
    }
    return sum;
  }
}

template <std::size_t Rank>
void contract_in(const float* table, const std::size_t* strides, const Stencils* stencils,
                 std::size_t count, double* out) {
  const Quad d;
  // The corners come first, so that the loads of one point need not wait for another's.
  BlockArray<std::int32_t> corners;
  std::copy_n(stencils[Rank - 1].first.begin(), count, corners.begin());
  for (std::size_t j = 0; j + 1 < Rank; ++j) {
    const auto stride = static_cast<std::int32_t>(strides[j]);
    for (std::size_t i = 0; i < count; ++i) corners[i] += stencils[j].first[i] * stride;
  }
  for (std::size_t i = 0; i < count; ++i) {
    const float* corner = table + corners[i];
    auto sum = hn::Zero(d);
    for (std::size_t lane = 0; lane < 4; lane += hn::Lanes(d)) {
      sum = hn::MulAdd(fold<Rank - 1>(corner + lane, strides, stencils, i),
                       hn::Load(d, &stencils[Rank - 1].weights[4 * i + lane]), sum);
    }
    out[i] = hn::GetLane(hn::SumOfLanes(d, sum));
  }
}

void contract(const float* table, std::span<const std::size_t> strides, const Stencils* stencils,
              std::size_t count, double* out) {
  constexpr std::array by_rank = {contract_in<1>, contract_in<2>, contract_in<3>, contract_in<4>};
  by_rank[strides.size() - 1](table, strides.data(), stencils, count, out);
}

void take_logs(double* values, std::size_t count) {
  const Doubles d;
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    // Highway's logarithm is defined for positive finite numbers only.
    const auto x = hn::LoadU(d, values + i);
    const auto rest = hn::IfThenElse(hn::Eq(x, hn::Zero(d)), hn::Set(d, -infinity), x);
    const auto defined = hn::And(hn::Gt(x, hn::Zero(d)), hn::Lt(x, hn::Set(d, infinity)));
    hn::StoreU(hn::IfThenElse(defined, hn::Log(d, x), rest), d, values + i);
  }
}

}  // namespace densketch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace densketch {

HWY_EXPORT(place);
HWY_EXPORT(take_values);
HWY_EXPORT(spline_at);
HWY_EXPORT(make_stencils);
HWY_EXPORT(contract);
HWY_EXPORT(take_logs);

void place(const Axis& axis, const double* x, std::size_t count, Interval range, double* positions,
           double* slopes) {
  HWY_DYNAMIC_DISPATCH(place)(axis, x, count, range, positions, slopes);
}

void take_values(const Axis& axis, double* positions, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(take_values)(axis, positions, count);
}

void spline_at(const double* coefficients, const double* positions, std::size_t count,
               double* out) {
  HWY_DYNAMIC_DISPATCH(spline_at)(coefficients, positions, count, out);
}

void make_stencils(const double* positions, std::size_t count, Stencils& out) {
  HWY_DYNAMIC_DISPATCH(make_stencils)(positions, count, out);
}

void contract(const float* table, std::span<const std::size_t> strides, const Stencils* stencils,
              std::size_t count, double* out) {
  HWY_DYNAMIC_DISPATCH(contract)(table, strides, stencils, count, out);
}

void take_logs(double* values, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(take_logs)(values, count);
}

}  // namespace densketch
#endif
