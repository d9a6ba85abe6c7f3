#include "analysis/change/survey.h"

#include <algorithm>
#include <bit>
#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "analysis/change/survey.cpp"
#include <hwy/foreach_target.h>
// The targets come first.
#include "analysis/floats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace densketch::change::HWY_NAMESPACE {
using namespace floats::HWY_NAMESPACE;

/// A box with this many rows of the reference has a full say in its group's usual noise.
constexpr float full_support = 8;
/// A feature that has leant one way by more than this for several windows is drifting. The excess
/// is no surprise.
constexpr float free_lean = 1;

using Whole = hn::RebindToSigned<Floats>;

/// The greatest surprises of one channel, lane by lane. Floats that are not negative rank as their
/// bits do, so a material one has its member in place of its last bits.
struct Leaders {
  static constexpr std::int32_t member_bits = Features::most - 1;

  Vector greatest;
  hn::Vec<Whole> material;

  HWY_INLINE void offer(Vector surprise, Vector effect, hn::Vec<Whole> members) {
    greatest = hn::Max(greatest, surprise);
    const auto bits = hn::BitCast(Whole(), hn::IfThenZeroElse(hn::Eq(effect, all(0)), surprise));
    material = hn::Max(material, hn::Xor(hn::Or(bits, hn::Set(Whole(), member_bits)), members));
  }

  HWY_INLINE void report(std::size_t channel, Survey& survey) const {
    const std::int32_t best = hn::GetLane(hn::MaxOfLanes(Whole(), material));
    survey.greatest[channel] = hn::GetLane(hn::MaxOfLanes(Floats(), greatest));
    survey.material[channel] = std::bit_cast<float>(best & ~member_bits);
    survey.member[channel] = static_cast<std::size_t>(~best & member_bits);
  }
};

Survey survey(const Features& features, SurveyRates rates) {
  const Floats d;
  const Features f = features;
  const auto zero = hn::Zero(d);
  Leaders of_one{zero, hn::Zero(Whole())};
  Leaders of_three{zero, hn::Zero(Whole())};
  auto noise_sum = zero;
  auto support_sum = zero;
  auto members = hn::Iota(Whole(), 0);
  const auto lanes = hn::Set(Whole(), static_cast<std::int32_t>(hn::Lanes(d)));
  for (std::size_t i = 0; i < f.count; i += hn::Lanes(d), members = hn::Add(members, lanes)) {
    const auto z = hn::Load(d, f.deviates + i);
    const auto noise = hn::Load(d, f.noise + i);
    const auto effect = hn::Load(d, f.effects + i);
    const auto trust = hn::Div(all(rates.usual_noise), hn::Max(noise, all(rates.usual_noise)));
    const auto surprise = [&](Vector size) HWY_ATTR {
      return hn::Mul(hn::Mul(hn::Max(size, zero), size), trust);
    };
    if (!rates.is_next) {
      of_one.offer(hn::Mul(surprise(hn::Abs(z)), all(0.5F)), effect, members);
      continue;
    }

    const auto last = hn::Load(d, f.last + i);
    const auto before_last = hn::Load(d, f.before_last + i);
    const auto lean = hn::Load(d, f.lean + i);
    const auto sign = hn::CopySign(all(1), z);
    const auto drift = hn::Max(hn::MulSub(lean, sign, all(free_lean)), zero);
    const auto least =
        hn::Min(hn::Abs(z), hn::Min(hn::Mul(last, sign), hn::Mul(before_last, sign)));
    of_one.offer(hn::Mul(surprise(hn::Sub(hn::Abs(z), drift)), all(0.5F)), effect, members);
    of_three.offer(surprise(hn::Sub(least, drift)), effect, members);

    // The small terms keep the means of an empty box from becoming subnormal, which is slow.
    const auto cap = hn::Mul(hn::Max(noise, all(1)), all(rates.most_noise_ratio));
    const auto square = hn::Min(hn::MulAdd(before_last, before_last, all(1e-9F)), cap);
    const auto new_noise = hn::MulAdd(hn::Sub(square, noise), all(rates.noise_rate), noise);
    const auto pull = hn::Sub(hn::Add(before_last, all(1e-9F)), lean);
    hn::Store(new_noise, d, f.noise + i);
    hn::Store(hn::MulAdd(pull, all(rates.lean_rate), lean), d, f.lean + i);
    hn::Store(last, d, f.before_last + i);
    hn::Store(z, d, f.last + i);
    const auto support = hn::Min(hn::Load(d, f.support + i), all(full_support));
    noise_sum = hn::MulAdd(support, new_noise, noise_sum);
    support_sum = hn::Add(support_sum, support);
  }
  Survey result;
  of_one.report(sudden, result);
  of_three.report(sustained, result);
  result.mean_noise = total(noise_sum) / std::max(total(support_sum), 1e-3F);
  return result;
}

}  // namespace densketch::change::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace densketch::change {

HWY_EXPORT(survey);

Survey survey(const Features& features, SurveyRates rates) {
  return HWY_DYNAMIC_DISPATCH(survey)(features, rates);
}

}  // namespace densketch::change
#endif
