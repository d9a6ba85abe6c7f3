#include "analysis/change/comparison.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "analysis/change/contrast.h"
#include "analysis/change/explain.h"
#include "analysis/change/wording.h"

namespace densketch::change {
namespace {

/// How far two densities that were fitted to one law may differ in a pair of columns: in the share
/// of a box, and in dependence.
constexpr double model_share = 0.05;
constexpr double model_dependence = 0.1;
/// Moving a share of the rows changes a smooth score by at most about this many times as much.
constexpr double effect_per_share = 4;
/// A fine cdf blurs a spike, and may so put its rows in the wrong cell. A sketch counts a value
/// with a hundredth of the rows exactly, which bounds the error of a box with a spike at each end.
constexpr double most_blurred = 0.02;

double total_of(std::span<const float> cells) {
  return std::max(1e-9, std::accumulate(cells.begin(), cells.end(), 0.0));
}

/// The largest share by which a cell stands out from its neighbours, beyond `errors` of its noise.
double spike_in(std::span<const float> cells, double errors) {
  double spike = 0;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const double beside = (cells[i > 0 ? i - 1 : i] + cells[std::min(i + 1, cells.size() - 1)]) / 2;
    spike = std::max(spike, cells[i] - beside - errors * std::sqrt(beside + 1));
  }
  return spike / total_of(cells);
}

void fill_from(const FineColumn& column, const Ruler& ruler, std::span<float> cells) {
  std::array<double, column_cells - 1> edges{};
  for (std::size_t i = 0; i < edges.size(); ++i) edges[i] = ruler.boundary(i + 1);
  std::array<double, column_cells> below{};
  column.cdf(edges, std::span(below).first(edges.size()));
  below.back() = 1;
  std::adjacent_difference(below.begin(), below.end(), below.begin());
  std::ranges::transform(below, cells.begin(), [&](double share) {
    return static_cast<float>(column.rows * std::max(0.0, share));
  });
}

/// A side's counts: of its sample, but for what its fine columns know better. Raises each of
/// `spikes` to the largest in that column.
Counts counts_of(const Layout& layout, const Digest& side, std::span<double> spikes) {
  constexpr double sampling_errors = 4;
  Counts counts = count(layout, side.sample);
  for (std::size_t j = 0; j < spikes.size(); ++j) {
    spikes[j] = std::max(spikes[j], spike_in(counts.of(layout.panels()[j]), sampling_errors));
  }
  counts.merge(Counts(layout), side.worth);
  for (const Panel& panel : layout.panels()) {
    const std::span<float> cells = counts.of(panel);
    // A density smooths over the exact values.
    if (side.is_drawn && panel.kind == Panel::Kind::hashes) std::ranges::fill(cells, 0);
    if (side.fine.empty() || panel.kind != Panel::Kind::column) continue;
    fill_from(side.fine[panel.first], layout.rulers()[panel.first], cells);
    spikes[panel.first] = std::max(spikes[panel.first], spike_in(cells, 0));
  }
  return counts;
}

Tolerance tolerance_for(const Digest& before, const Digest& after, std::span<const double> spikes,
                        const Scrutiny& scrutiny) {
  Tolerance tolerance(scrutiny);
  if (before.fine.empty() && after.fine.empty()) return tolerance;
  const double error = before.cdf_error + after.cdf_error;
  const double misfit = before.misfit + after.misfit;
  for (const double spike : spikes)
    tolerance.column_errors.push_back(error + std::min(2 * spike, most_blurred + misfit));
  tolerance.effect += effect_per_share * error;
  if (before.is_drawn || after.is_drawn) {
    const double pair_error = error + misfit;
    tolerance.pair_error = model_share + pair_error;
    tolerance.dependence += model_dependence + effect_per_share * pair_error;
  }
  return tolerance;
}

double distance_of(const Case& facts, std::size_t column) {
  const Panel& panel = facts.layout.panels()[column];
  const std::span<const float> after = facts.after.of(panel);
  const std::span<const float> before = facts.before.of(panel);
  const auto [n, m] = std::pair(total_of(after), total_of(before));
  double distance = 0;
  double gap = 0;
  for (std::size_t cell = 0; cell < column_cells; ++cell) {
    gap = (facts.schema.is_text(column) ? 0 : gap) + after[cell] / n - before[cell] / m;
    distance = std::max(distance, std::abs(gap));
  }
  return distance;
}

/// Minus the log of the chance that a normal deviate is this large, in either direction.
double surprise_of(double deviate) {
  const double x = std::abs(deviate) / std::numbers::sqrt2;
  return x < 25 ? -std::log(std::erfc(x)) : x * x + std::log(x / std::numbers::inv_sqrtpi);
}

/// Each group's strongest change that matters. Its score is minus the log of a Bonferroni bound.
std::vector<Suspect> suspects_in(const Layout& layout, const Contrast& contrast) {
  std::vector<Suspect> suspects;
  for (std::size_t g = 0; g < layout.groups().size(); ++g) {
    const Group& group = layout.groups()[g];
    Suspect best{g};
    float largest = 0;
    double tests = 0;
    for (std::size_t member = 0; member < group.size; ++member) {
      const float size = std::abs(contrast.deviates[group.offset + member]);
      tests += size > 0 ? 1 : 0;
      if (contrast.effects[group.offset + member] == 0 || size <= largest) continue;
      largest = size;
      best.member = member;
    }
    best.score = surprise_of(largest) - std::log(tests / group.weight);
    if (largest > 0) suspects.push_back(best);
  }
  std::ranges::stable_sort(suspects, std::greater(), &Suspect::score);
  return suspects;
}

}  // namespace

void judge(const Digest& before, const Digest& after, const Vocabulary& vocabulary,
           const CompareOptions& options, Comparison& comparison) {
  const Schema& schema = comparison.schema;
  // Only real rows show what their values were rounded to.
  std::vector<Batch> placing;
  for (const Digest* side : {&before, &after}) {
    if (!side->is_drawn || before.is_drawn == after.is_drawn)
      placing.push_back(side->sample.batch());
  }
  const Layout layout(placing, schema, options.scrutiny.max_pairs);
  std::vector<double> spikes(schema.size());
  const std::array counts = {counts_of(layout, before, spikes), counts_of(layout, after, spikes)};
  Contrast contrast;
  contrast.measure(layout, counts[1], counts[0],
                   tolerance_for(before, after, spikes, options.scrutiny));

  std::vector<Suspect> suspects = suspects_in(layout, contrast);
  if (!suspects.empty()) comparison.p_value = std::min(1.0, std::exp(-suspects[0].score));
  std::erase_if(suspects,
                [&](const Suspect& suspect) { return suspect.score <= -std::log(options.alpha); });
  const Case facts{layout, schema, vocabulary, counts[1], counts[0]};
  comparison.changed = !suspects.empty();
  comparison.findings = explain(facts, suspects);
  for (std::size_t j = 0; j < schema.size(); ++j)
    comparison.distances.push_back(distance_of(facts, j));
  comparison.distance = std::ranges::max(comparison.distances);
  for (const Finding& finding : comparison.findings) {
    comparison.distance = std::max(comparison.distance, std::abs(finding.after - finding.before));
  }
  const std::string size = percent(comparison.distance) + " of the rows";
  comparison.text = comparison.changed
                        ? "changed: " + size + " moved"
                        : "no change that matters: the largest difference is " + size;
  if (const double error = before.cdf_error + after.cdf_error; error > model_share) {
    comparison.text +=
        "; a series this coarse may hide a change in " + percent(std::min(error, 1.0)) + " of them";
  }
}

}  // namespace densketch::change
