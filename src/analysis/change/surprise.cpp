#include "analysis/change/surprise.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/threads.h"

namespace densketch::change {
namespace {

/// A feature's noise is a mean over this many checks, which starts as if from a few of noise 1.
constexpr double noise_memory = 128;
constexpr double noise_prior = 2;
/// One window counts as at most so many times the noise: in the warm-up, and after it.
constexpr float free_noise_ratio = 25;
constexpr float capped_noise_ratio = 12;
/// Surprises mean little until the noise is roughly known.
constexpr std::size_t checks_before_habits = 5;
constexpr float lean_rate = 1.0F / 3;

/// Where rows seem independent, a feature is trusted less only if it is this much noisier than the
/// rest, since less may be chance.
constexpr double noise_by_chance = 1.5;

/// Once alarms are raised, a surprise is learnt as at most this rare, and less if it raised one, so
/// that changes do not deafen their groups.
constexpr double most_learnt_rarity = 8;
constexpr double alarm_learnt_rarity = 3;
/// Floods are everyday in a column where some mean surprise is this share of one's.
constexpr double everyday_flood = 0.1;
/// Habits are refitted at each of the first checks, then at every few and after any high score.
constexpr std::size_t first_refits = 32;
constexpr std::size_t refit_period = 8;
constexpr double refit_score = 0.7;
/// The fewest groups that are worth a thread of their own.
constexpr std::size_t group_grain = 36;

/// The rarity at which one group alone would raise all the false alarms.
double alarming_rarity(double arl) { return std::log(channels * arl); }

}  // namespace

Surprise::Surprise(const Layout& layout)
    : noise_(layout.features(), 1),
      last_(noise_.size(), 0),
      before_last_(last_),
      lean_(last_),
      usual_noise_(layout.groups().size(), 1),
      habits_(layout) {}

std::vector<Survey> Surprise::survey_all(const Layout& layout, const Contrast& contrast,
                                         SurveyRates rates) {
  std::vector<Survey> surveys(layout.groups().size());
  for_ranges(surveys.size(), group_grain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t g = begin; g < end; ++g) {
      const std::size_t at = layout.groups()[g].offset;
      SurveyRates own = rates;
      own.usual_noise = usual_noise_[g] *
                        static_cast<float>(std::lerp(noise_by_chance, 1, habits_.erraticness(g)));
      if (contrast.is_known[g] == 0) own.noise_rate = 0;
      surveys[g] =
          survey({layout.groups()[g].size, &contrast.deviates[at], &contrast.effects[at],
                  &contrast.support[at], &noise_[at], &last_[at], &before_last_[at], &lean_[at]},
                 own);
    }
  });
  return surveys;
}

bool Surprise::is_flood_rare(const Layout& layout, std::size_t group, double flood) const {
  if (!layout.groups()[group].has_panel()) return false;
  const Panel& flooded = layout.panels()[layout.groups()[group].panel];
  for (const std::size_t column : {flooded.first, flooded.second}) {
    const Panel& panel = layout.panels()[column];
    for (std::size_t g = panel.first_group; g < panel.first_group + panel.groups; ++g) {
      if (habits_.mean(g, sustained) > everyday_flood * flood) return false;
    }
  }
  return true;
}

Surprise::Verdict Surprise::judge(const Layout& layout, std::span<const Survey> surveys,
                                  Standard standard) const {
  const double arl = standard.arl;
  const double flood = standard.flood * standard.flood;
  const double rarity = alarming_rarity(arl);
  Verdict verdict;
  for (std::size_t g = 0; g < surveys.size(); ++g) {
    const double alarming = rarity + layout.groups()[g].rarity;
    std::array<double, channels> scores{};
    for (std::size_t c = 0; c < channels; ++c) {
      scores[c] = habits_.rarity(g, c, surveys[g].material[c], arl) / alarming;
    }
    verdict.habitual_score = std::max(verdict.habitual_score, std::ranges::max(scores));
    if (surveys[g].material[sustained] > flood && is_flood_rare(layout, g, flood)) {
      // Squared, so that a threshold that true alarms have raised is slow to hide a whole flood.
      const double size = surveys[g].material[sustained] / flood;
      scores[sustained] = std::max(scores[sustained], size * size);
    }
    const std::size_t c = scores[sustained] > scores[sudden] ? sustained : sudden;
    verdict.score = std::max(verdict.score, scores[c]);
    if (scores[c] > standard.threshold)
      verdict.suspects.push_back({g, surveys[g].member[c], scores[c]});
    verdict.sudden_score = std::max(verdict.sudden_score, scores[sudden]);
  }
  std::ranges::stable_sort(verdict.suspects, std::greater(), &Suspect::score);
  return verdict;
}

Surprise::Verdict Surprise::next(const Layout& layout, const Contrast& contrast, Standard standard,
                                 Learning learning) {
  SurveyRates rates;
  if (learning != Learning::none) {
    const double lagged = std::max(0.0, real(++learnt_) - real(sustained_windows - 1));
    const double rate = 1 / std::min(lagged + noise_prior, noise_memory);
    rates.noise_rate = run_ + 1 >= sustained_windows ? static_cast<float>(rate) : 0;
    rates.lean_rate = lean_rate;
    rates.most_noise_ratio = learning == Learning::capped ? capped_noise_ratio : free_noise_ratio;
  }
  const std::vector<Survey> surveys = survey_all(layout, contrast, rates);
  Verdict verdict = judge(layout, surveys, standard);
  const std::size_t active_channels = ++run_ >= sustained_windows ? channels : 1;
  if (learning == Learning::none) return verdict;
  const double rarity =
      verdict.score > standard.threshold ? alarm_learnt_rarity : most_learnt_rarity;
  for (std::size_t g = 0; g < surveys.size(); ++g) {
    if (contrast.is_known[g] == 0) continue;
    usual_noise_[g] = std::max(1.0F, surveys[g].mean_noise);
    if (learnt_ <= checks_before_habits && learning == Learning::free) continue;
    for (std::size_t c = 0; c < active_channels; ++c) {
      const double cap =
          learning == Learning::capped ? habits_.level(g, c, rarity, standard.arl) : infinity;
      habits_.learn(g, c, std::min<double>(surveys[g].greatest[c], cap));
    }
  }
  if (learnt_ <= first_refits || learnt_ % refit_period == 0 || verdict.score > refit_score) {
    habits_.refit(layout, usual_noise_);
  }
  return verdict;
}

void Surprise::unlearn(const Layout& layout) {
  habits_.unlearn(sustained_windows);
  habits_.refit(layout, usual_noise_);
}

Surprise::Verdict Surprise::aside(const Layout& layout, const Contrast& contrast,
                                  Standard standard) {
  return judge(layout, survey_all(layout, contrast, {.is_next = false}), standard);
}

void Surprise::break_run(bool and_trend) {
  run_ = 0;
  std::ranges::fill(last_, 0);
  std::ranges::fill(before_last_, 0);
  if (and_trend) std::ranges::fill(lean_, 0);
}

void Surprise::forget(const Layout& layout, std::size_t column) {
  for (std::size_t g = 0; g < usual_noise_.size(); ++g) {
    const Group& group = layout.groups()[g];
    if (group.cause != Cause::box || !layout.panels()[group.panel].involves(column)) continue;
    std::fill_n(&noise_[group.offset], group.size, usual_noise_[g]);
    std::fill_n(&lean_[group.offset], group.size, 0);
  }
}

double Surprise::needed_deviate(const Layout& layout, std::size_t channel, double arl,
                                double score) const {
  std::vector<double> levels;
  for (const Panel& panel : layout.panels().first(layout.rulers().size())) {
    const double rarity =
        score * (alarming_rarity(arl) + layout.groups()[panel.first_group].rarity);
    levels.push_back(habits_.level(panel.first_group, channel, rarity, arl));
  }
  std::ranges::sort(levels);
  return std::sqrt((channel == sudden ? 2 : 1) * levels[levels.size() / 2]);
}

bool Surprise::fits(const Layout& layout) const {
  const auto is_whole = [&](const Buffer<float>* array) {
    return array->size() == layout.features();
  };
  return std::ranges::all_of(std::array{&noise_, &last_, &before_last_, &lean_}, is_whole) &&
         usual_noise_.size() == layout.groups().size() && habits_.fits(layout);
}

}  // namespace densketch::change
