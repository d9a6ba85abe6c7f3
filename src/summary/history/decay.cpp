#include "summary/history/decay.h"

#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "summary/history/decay.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// After the two above, so that it is read again for each target.
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace densketch::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void take_decays(double* times, std::size_t count, double landmark, double half_life,
                 double depth) {
  // A float's digits are plenty for a weight, and its exponential takes a third of the time.
  const hn::ScalableTag<double> d;
  const hn::Rebind<float, decltype(d)> narrow;
  const auto rate = hn::Set(d, std::numbers::ln2 / half_life);
  const auto least = hn::Set(d, -std::numbers::ln2 * depth);
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto power = hn::Mul(hn::Sub(hn::LoadU(d, times + i), hn::Set(d, landmark)), rate);
    const auto kept = hn::Min(hn::Max(power, least), hn::Zero(d));
    const auto decay = hn::PromoteTo(d, hn::Exp(narrow, hn::DemoteTo(narrow, kept)));
    hn::StoreU(hn::IfThenElseZero(hn::Ge(power, least), decay), d, times + i);
  }
}

}  // namespace densketch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace densketch {

HWY_EXPORT(take_decays);

void take_decays(double* times, std::size_t count, double landmark, double half_life,
                 double depth) {
  HWY_DYNAMIC_DISPATCH(take_decays)(times, count, landmark, half_life, depth);
}

}  // namespace densketch
#endif
