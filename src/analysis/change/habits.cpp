#include "analysis/change/habits.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <tuple>

namespace densketch::change {
namespace {

/// Whatever happened longer ago than this many checks is forgotten entirely.
constexpr std::size_t memory = 256;
/// With fewer values than this, the mean is at least that of independent features.
constexpr std::size_t least_values = 6;
/// A fitted scale is widened as if this many more values had been large.
constexpr double doubt = 8;

/// The scales of independent rows. They are below those of one feature's tail, 1 and 3/4, because
/// nested boxes tend to be surprising together.
constexpr std::array<double, channels> independent_scales = {0.86, 0.7};
/// A panel turns from independent to erratic as its noise crosses the first interval, and a single
/// habit as its fitted scale crosses the second. Chance alone gives neither.
constexpr Interval erratic_noise{1.25, 1.5};
constexpr Interval erratic_scale{1.8, 3};
constexpr std::size_t boxes_to_judge_noise = 16;
/// An erratic scale grows by this share for each factor of e in the run between false alarms.
constexpr double widening = 0.12;

double place_in(Interval interval, double value) {
  return std::clamp((value - interval.low) / interval.width(), 0.0, 1.0);
}

/// In several sums at once, which vectorises.
template <class Term>
double sum_of(std::span<const float> values, Term term) {
  std::array<float, max_lanes> sums{};
  for (; values.size() >= max_lanes; values = values.subspan(max_lanes)) {
    for (std::size_t i = 0; i < max_lanes; ++i) sums[i] += term(values[i]);
  }
  for (std::size_t i = 0; i < values.size(); ++i) sums[i] += term(values[i]);
  return std::reduce(sums.begin(), sums.end());
}

/// That of its panel, or for a group without one, of the most erratic.
std::vector<double> erraticness_of_groups(const Layout& layout, std::span<const float> noise) {
  std::vector<double> of_panels(layout.panels().size());
  for (std::size_t g = 0; g < noise.size(); ++g) {
    const Group& group = layout.groups()[g];
    if (!group.has_panel() || group.size < boxes_to_judge_noise) continue;
    of_panels[group.panel] = std::max(of_panels[group.panel], place_in(erratic_noise, noise[g]));
  }
  // What is erratic in a column is so in its exact values and its pairs, though it shows less.
  for (std::size_t k = layout.rulers().size(); k < of_panels.size(); ++k) {
    const Panel& panel = layout.panels()[k];
    // Columns may wander and their whole rows still seldom repeat.
    if (panel.kind == Panel::Kind::rows) continue;
    if (panel.rank() == 1) of_panels[panel.first] = std::max(of_panels[panel.first], of_panels[k]);
    of_panels[k] = std::max({of_panels[k], of_panels[panel.first], of_panels[panel.second]});
  }
  std::vector<double> result;
  for (const Group& group : layout.groups()) {
    result.push_back(group.has_panel() ? of_panels[group.panel] : std::ranges::max(of_panels));
  }
  return result;
}

}  // namespace

void Habits::Habit::fit(std::size_t features) {
  const double count = std::max(1.0, real(recent.size()));
  mean = sum_of(recent, std::identity()) / count;
  const auto excess = [usual = static_cast<float>(mean)](float value) {
    return std::max(value, usual) - usual;
  };
  const auto square = [&](float value) { return excess(value) * excess(value); };
  scale = sum_of(recent, square) / (2 * (sum_of(recent, excess) + 1e-9));
  if (recent.size() < least_values) mean = std::max(mean, std::log(real(features) + 1));
}

double Habits::Habit::scale_for(double arl) const {
  return erraticness > 0 ? scale * (1 + widening * erraticness * std::log(arl)) : scale;
}

Habits::Habits(const Layout& layout) : habits_(channels * layout.groups().size()) {
  refit(layout, std::vector<float>(layout.groups().size(), 1));
}

void Habits::learn(std::size_t group, std::size_t channel, double greatest) {
  habits_[group * channels + channel].recent.push_back(static_cast<float>(greatest));
}

void Habits::unlearn(std::size_t values) {
  for (Habit& habit : habits_)
    habit.recent.resize(habit.recent.size() - std::min(values, habit.recent.size()));
}

void Habits::refit(const Layout& layout, std::span<const float> noise) {
  const std::vector<double> erratic = erraticness_of_groups(layout, noise);
  // The sums of scale over mean, and of their weights, for each kind of habit.
  std::map<std::tuple<Cause, std::size_t, std::size_t, std::size_t>, std::pair<double, double>>
      shapes;
  const auto shape_of = [&](std::size_t i) -> auto& {
    const Group& group = layout.groups()[i / channels];
    return shapes[{group.cause, group.level, group.size, i % channels}];
  };
  for (std::size_t i = 0; i < habits_.size(); ++i) {
    Habit& habit = habits_[i];
    if (habit.recent.size() > memory)
      habit.recent.erase(habit.recent.begin(), habit.recent.end() - memory);
    habit.fit(layout.groups()[i / channels].size);
    auto& [sum, weight] = shape_of(i);
    sum += erratic[i / channels] * habit.scale / (habit.mean + 1e-6);
    weight += erratic[i / channels];
  }
  for (std::size_t i = 0; i < habits_.size(); ++i) {
    Habit& habit = habits_[i];
    const auto [sum, weight] = shape_of(i);
    const double like_others = erratic[i / channels] * habit.mean * sum / (weight + 1e-9);
    habit.erraticness = std::max(erratic[i / channels], place_in(erratic_scale, habit.scale));
    const double fitted =
        std::max(habit.scale, like_others) * (1 + doubt / real(habit.recent.size() + 1));
    const double least = independent_scales[i % channels];
    habit.scale = std::max(least, std::lerp(least, fitted, std::sqrt(habit.erraticness)));
  }
}

double Habits::level(std::size_t group, std::size_t channel, double rarity, double arl) const {
  const Habit& habit = habits_[group * channels + channel];
  return habit.mean + habit.scale_for(arl) * rarity;
}

double Habits::rarity(std::size_t group, std::size_t channel, double surprise, double arl) const {
  const Habit& habit = habits_[group * channels + channel];
  return (surprise - habit.mean) / habit.scale_for(arl);
}

}  // namespace densketch::change
