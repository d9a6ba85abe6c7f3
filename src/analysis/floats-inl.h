// Vectors of floats, for the kernels of anomalies and changes. Compiled once for each CPU target.
#if defined(DENSKETCH_ANALYSIS_FLOATS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DENSKETCH_ANALYSIS_FLOATS_INL_H
#undef DENSKETCH_ANALYSIS_FLOATS_INL_H
#else
#define DENSKETCH_ANALYSIS_FLOATS_INL_H
#endif

#include <hwy/highway.h>

#include <numbers>

HWY_BEFORE_NAMESPACE();
namespace densketch::floats::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;

HWY_INLINE Vector all(float value) { return hn::Set(Floats(), value); }

HWY_INLINE float total(Vector values) { return hn::GetLane(hn::SumOfLanes(Floats(), values)); }

/// The log of a positive, normal number, to within 1e-6 and rounding. Unlike Highway's it needs no
/// division, and near 1 it keeps x - 1 apart from the rest.
struct Logarithm {
  HWY_INLINE explicit Logarithm(Vector x) {
    // x = 2^exponent (1 + linear), with the second factor between the roots of 1/2 and 2.
    const hn::RebindToSigned<Floats> whole;
    const auto bits = hn::BitCast(whole, x);
    const auto root_of_half = hn::BitCast(whole, all(1 / std::numbers::sqrt2_v<float>));
    const auto exponent = hn::ShiftRight<23>(hn::Sub(bits, root_of_half));
    linear = hn::Sub(hn::BitCast(Floats(), hn::Sub(bits, hn::ShiftLeft<23>(exponent))), all(1));
    // (ln(1 + f) - f) / f^2, interpolated at Chebyshev's nodes.
    const auto pair = [&](float low, float high)
                          HWY_ATTR { return hn::MulAdd(linear, all(high), all(low)); };
    const auto square = hn::Mul(linear, linear);
    const auto curve = hn::MulAdd(
        hn::MulAdd(pair(-0.18389609F, 0.12001245F), square, pair(-0.24940934F, 0.20377882F)),
        square, pair(-0.50000327F, 0.33324142F));
    rest = hn::MulAdd(hn::ConvertTo(Floats(), exponent), all(std::numbers::ln2_v<float>),
                      hn::Mul(square, curve));
  }

  HWY_INLINE Vector value() const { return hn::Add(linear, rest); }

  Vector linear;
  Vector rest;
};

}  // namespace densketch::floats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
