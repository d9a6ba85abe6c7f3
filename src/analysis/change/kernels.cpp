#include "analysis/change/kernels.h"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "analysis/change/kernels.cpp"
#include <hwy/foreach_target.h>
// The targets come first.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace densketch::change::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;

/// Boxes with fewer rows than this say nothing.
constexpr float least_rows = 1e-3F;
/// A box with this many rows of the reference has a full say in its group's usual noise.
constexpr float full_support = 8;
/// A feature that has leant one way by more than this for several windows is drifting. The excess
/// is no surprise.
constexpr float free_lean = 1;

HWY_INLINE Vector all(float value) { return hn::Set(Floats(), value); }

/// (1 + x) ln(1 + x) - x, by its series where the two terms would cancel.
HWY_INLINE Vector divergence(Vector x) {
  const auto series = hn::MulAdd(hn::MulAdd(x, all(1.0F / 12), all(-1.0F / 6)), x, all(0.5F));
  const auto ratio = hn::Max(hn::Add(x, all(1)), all(1e-30F));
  return hn::IfThenElse(hn::Lt(hn::Abs(x), all(1.0F / 16)), hn::Mul(hn::Mul(x, x), series),
                        hn::MulSub(ratio, hn::Log(Floats(), ratio), x));
}

void contrast_boxes(const float* after, const float* before, std::size_t count, Totals totals,
                    float* deviates, float* effects) {
  const Floats d;
  const float whole = totals.after + totals.before;
  const float new_share = totals.after / whole;
  const float old_share = totals.before / whole;
  // In three short loops, whose turns the processor can overlap far better than one long one's.
  constexpr std::size_t stretch = 256;
  alignas(64) std::array<float, stretch> excesses;
  alignas(64) std::array<float, stretch> weights;
  for (std::size_t first = 0; first < count; first += stretch) {
    const std::size_t size = std::min(stretch, count - first);
    for (std::size_t i = 0; i < size; i += hn::Lanes(d)) {
      const auto a = hn::Load(d, after + first + i);
      const auto b = hn::Load(d, before + first + i);
      const auto effect = hn::MulSub(a, all(1 / totals.after), hn::Mul(b, all(1 / totals.before)));
      const auto excess = hn::MulSub(a, all(old_share), hn::Mul(b, all(new_share)));
      // A box that holds most of the rows is judged by those outside it.
      const auto inside = hn::Add(a, b);
      const auto outside = hn::Sub(all(whole), inside);
      const auto fewer = hn::Max(hn::Min(inside, outside), all(least_rows));
      const auto more = hn::Max(inside, outside);
      const auto inverse = hn::Div(all(1), hn::Mul(fewer, more));
      const auto share = hn::Mul(hn::IfThenElse(hn::Gt(inside, outside), hn::Neg(excess), excess),
                                 hn::Mul(more, inverse));
      hn::Store(hn::Min(hn::Max(share, all(-new_share)), all(old_share)), d, &excesses[i]);
      hn::Store(hn::Mul(hn::Mul(fewer, all(2 * whole)), hn::Mul(fewer, inverse)), d, &weights[i]);
      hn::Store(effect, d, effects + first + i);
    }
    for (std::size_t i = 0; i < size; i += hn::Lanes(d)) {
      const auto excess = hn::Load(d, &excesses[i]);
      // Much of a pair's finest grid is empty.
      if (hn::AllTrue(d, hn::Eq(excess, hn::Zero(d)))) continue;
      const auto of_new = hn::Mul(divergence(hn::Mul(excess, all(1 / new_share))), all(new_share));
      const auto of_old = divergence(hn::Mul(excess, all(-1 / old_share)));
      hn::Store(hn::MulAdd(of_old, all(old_share), of_new), d, &excesses[i]);
    }
    for (std::size_t i = 0; i < size; i += hn::Lanes(d)) {
      const auto square = hn::Mul(hn::Load(d, &excesses[i]), hn::Load(d, &weights[i]));
      const auto root = hn::Sqrt(hn::Max(square, hn::Zero(d)));
      const auto effect = hn::Load(d, effects + first + i);
      const auto matters = hn::And(hn::Ge(hn::Abs(effect), all(totals.least_share)),
                                   hn::Ge(root, all(totals.least_deviate)));
      hn::Store(hn::CopySign(root, effect), d, deviates + first + i);
      hn::Store(hn::IfThenElseZero(matters, effect), d, effects + first + i);
    }
  }
}

/// The greatest surprises of one channel, lane by lane.
struct Leaders {
  Vector greatest;
  Vector material;
  Vector member;

  HWY_INLINE void offer(Vector surprise, hn::Mask<Floats> matters, Vector members) {
    greatest = hn::Max(greatest, surprise);
    const auto leads = hn::And(matters, hn::Gt(surprise, material));
    material = hn::IfThenElse(leads, surprise, material);
    member = hn::IfThenElse(leads, members, member);
  }

  HWY_INLINE void report(std::size_t channel, Survey& survey) const {
    const Floats d;
    const auto best = hn::MaxOfLanes(d, material);
    survey.greatest[channel] = hn::GetLane(hn::MaxOfLanes(d, greatest));
    survey.material[channel] = hn::GetLane(best);
    const auto first = hn::MinOfLanes(d, hn::IfThenElse(hn::Eq(material, best), member, all(1e9F)));
    survey.member[channel] = static_cast<std::size_t>(hn::GetLane(first));
  }
};

Survey survey(const Features& features, SurveyRates rates) {
  const Floats d;
  const Features f = features;
  const auto zero = hn::Zero(d);
  Leaders of_one{zero, zero, zero};
  Leaders of_three{zero, zero, zero};
  auto noise_sum = zero;
  auto support_sum = zero;
  auto members = hn::Iota(d, 0);
  const auto lanes = all(static_cast<float>(hn::Lanes(d)));
  for (std::size_t i = 0; i < f.count; i += hn::Lanes(d), members = hn::Add(members, lanes)) {
    const auto z = hn::Load(d, f.deviates + i);
    const auto noise = hn::Load(d, f.noise + i);
    const auto matters = hn::Ne(hn::Load(d, f.effects + i), zero);
    const auto trust = hn::Div(all(rates.usual_noise), hn::Max(noise, all(rates.usual_noise)));
    const auto surprise = [&](Vector size) HWY_ATTR {
      return hn::Mul(hn::Mul(hn::Max(size, zero), size), trust);
    };
    if (!rates.is_next) {
      of_one.offer(hn::Mul(surprise(hn::Abs(z)), all(0.5F)), matters, members);
      continue;
    }

    const auto last = hn::Load(d, f.last + i);
    const auto before_last = hn::Load(d, f.before_last + i);
    const auto lean = hn::Load(d, f.lean + i);
    const auto sign = hn::CopySign(all(1), z);
    const auto drift = hn::Max(hn::MulSub(lean, sign, all(free_lean)), zero);
    const auto least =
        hn::Min(hn::Abs(z), hn::Min(hn::Mul(last, sign), hn::Mul(before_last, sign)));
    of_one.offer(hn::Mul(surprise(hn::Sub(hn::Abs(z), drift)), all(0.5F)), matters, members);
    of_three.offer(surprise(hn::Sub(least, drift)), matters, members);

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
  result.mean_noise = hn::GetLane(hn::SumOfLanes(d, noise_sum)) /
                      std::max(hn::GetLane(hn::SumOfLanes(d, support_sum)), least_rows);
  return result;
}

}  // namespace densketch::change::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace densketch::change {

HWY_EXPORT(contrast_boxes);
HWY_EXPORT(survey);

double deviate(double a, double b, double n, double m) {
  if (!(n > 0 && m > 0)) return 0;
  const double effect = a / n - b / m;
  if (a + b > (n + m) / 2) {
    a = n - a;
    b = m - b;
  }
  const double share = (a + b) / (n + m);
  if (!(share > 0)) return 0;
  const auto term = [&](double found, double rows) {
    return found > 0 ? found * std::log(found / (share * rows)) : 0;
  };
  return std::copysign(std::sqrt(std::max(0.0, 2 * (term(a, n) + term(b, m)) / (1 - share))),
                       effect);
}

void contrast_boxes(const float* after, const float* before, std::size_t count, Totals totals,
                    float* deviates, float* effects) {
  HWY_DYNAMIC_DISPATCH(contrast_boxes)(after, before, count, totals, deviates, effects);
}

Survey survey(const Features& features, SurveyRates rates) {
  return HWY_DYNAMIC_DISPATCH(survey)(features, rates);
}

}  // namespace densketch::change
#endif
