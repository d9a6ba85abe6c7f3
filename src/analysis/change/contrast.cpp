#include "analysis/change/contrast.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/change/kernels.h"
#include "analysis/change/smooth.h"
#include "base/threads.h"

namespace densketch::change {
namespace {

/// A rate has jumped if it changed by this share of the sum of the two: up by a third, or down by a
/// quarter.
constexpr double least_rate_effect = 1.0 / 7;
/// The fewest panels that are worth a thread of their own.
constexpr std::size_t panel_grain = 6;

/// Fills a panel's groups with the counts of their boxes, and returns the total.
float fill_levels(std::span<const float> cells, std::size_t rank, std::span<const Group> groups,
                  float* features) {
  std::ranges::copy(cells, features + groups[0].offset);
  for (std::size_t k = 1; k < groups.size(); ++k) {
    coarsen(features + groups[k - 1].offset, rank, std::size_t{1} << groups[k].level,
            features + groups[k].offset);
  }
  const float* coarsest = features + groups.back().offset;
  return static_cast<float>(std::reduce(coarsest, coarsest + groups.back().size, 0.0));
}

}  // namespace

void Contrast::measure(const Layout& layout, const Counts& after, const Counts& before,
                       const Tolerance& tolerance) {
  for (Buffer<float>* array : {&deviates, &effects, &support}) array->resize(layout.features(), 0);
  is_known.assign(layout.groups().size(), after.rows > 0 && before.rows > 0 ? 1 : 0);
  const SmoothScores smooth(layout, after, before);
  const auto measure_score = [&](Cause cause, std::size_t member, const Panel& panel) {
    const double least = tolerance.effect + (cause == Cause::dependence ? before.leeway.dependence
                                                                        : before.leeway.effect);
    const auto [deviate, effect] = smooth.score(cause, panel);
    set(layout, cause, member, deviate, std::abs(effect) >= least ? effect : 0);
  };
  for_ranges(layout.panels().size(), panel_grain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t k = begin; k < end; ++k) {
      const Panel& panel = layout.panels()[k];
      measure_panel(layout, k, after, before, tolerance);
      if (panel.kind == Panel::Kind::pair)
        measure_score(Cause::dependence, k - layout.first_pair(), panel);
      if (panel.kind != Panel::Kind::column) continue;
      for (const Cause cause : {Cause::location, Cause::spread, Cause::tails})
        measure_score(cause, k, panel);
    }
  });
  for (std::size_t j = 0; j < after.missing.size(); ++j) {
    const double effect = after.missing[j] / after.rows - before.missing[j] / before.rows;
    const double share = (after.missing[j] + before.missing[j]) / (after.rows + before.rows);
    const double least =
        std::max(tolerance.share, tolerance.effect * std::sqrt(share * (1 - share)));
    set(layout, Cause::missing, j,
        deviate(after.missing[j], before.missing[j], after.rows, before.rows),
        std::abs(effect) >= least ? effect : 0);
  }
  measure_rate(layout, after.pace, before.pace);
}

void Contrast::measure_panel(const Layout& layout, std::size_t index, const Counts& after,
                             const Counts& before, const Tolerance& tolerance) {
  const Panel& panel = layout.panels()[index];
  const std::span<const Group> groups = layout.groups().subspan(panel.first_group, panel.groups);
  const float n = fill_levels(after.of(panel), panel.rank(), groups, effects.data());
  const float m = fill_levels(before.of(panel), panel.rank(), groups, support.data());
  const std::size_t first = groups[0].offset;
  const std::size_t count = groups.back().offset + round_up(groups.back().size, max_lanes) - first;
  if (n < 1 || m < 1) {
    std::fill_n(&deviates[first], count, 0);
    std::fill_n(&effects[first], count, 0);
    std::fill_n(&is_known[panel.first_group], panel.groups, 0);
    return;
  }
  double share = tolerance.share + (panel.rank() == 2 ? before.leeway.pair : 0);
  if (index < before.leeway.columns.size()) share += before.leeway.columns[index];
  const Totals totals{
      n, m, static_cast<float>(share),
      static_cast<float>(tolerance.effect + before.leeway.effect) * std::sqrt(n * m / (n + m))};
  contrast_boxes(&effects[first], &support[first], count, totals, &deviates[first],
                 &effects[first]);
  if (panel.kind != Panel::Kind::rows) return;
  // A whole row that stops coming could not be named.
  for (float& effect : std::span(effects).subspan(first, count)) effect = std::max(effect, 0.0F);
}

void Contrast::measure_rate(const Layout& layout, Pace after, Pace before) {
  const bool known = before.rows > 0 && before.seconds > 0 && after.seconds + after.error > 0;
  is_known[layout.group_of(Cause::rate)] = known ? 1 : 0;
  set(layout, Cause::rate, 0, 0, 0);
  if (!known) return;
  const double old_rate = before.rows / before.seconds;
  const double seconds =
      std::clamp(after.rows / old_rate, after.seconds - after.error, after.seconds + after.error);
  const double rate = after.rows / seconds;
  const double effect = (rate - old_rate) / (rate + old_rate);
  // Arrivals are the rare boxes among very many instants.
  const double instants = 1e6 * (after.rows + before.rows) / std::min(seconds, before.seconds);
  set(layout, Cause::rate, 0,
      deviate(after.rows, before.rows, instants * seconds, instants * before.seconds),
      std::abs(effect) >= least_rate_effect ? effect : 0);
}

void Contrast::set(const Layout& layout, Cause cause, std::size_t member, double deviate,
                   double effect) {
  const std::size_t feature = layout.feature_of({layout.group_of(cause), member});
  deviates[feature] = static_cast<float>(deviate);
  effects[feature] = static_cast<float>(effect);
}

}  // namespace densketch::change
