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

double total_of(std::span<const float> cells) {
  return std::max(1e-9, std::accumulate(cells.begin(), cells.end(), 0.0));
}

/// The largest share by which a cell stands out from its neighbours, beyond `noise` times the root
/// of their rows.
double spike_in(std::span<const float> cells, double noise) {
  double spike = 0;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const double beside = (cells[i > 0 ? i - 1 : i] + cells[std::min(i + 1, cells.size() - 1)]) / 2;
    spike = std::max(spike, cells[i] - beside - noise * std::sqrt(beside + 1));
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
  Counts counts = count(layout, side);
  for (std::size_t j = 0; j < spikes.size(); ++j) {
    const std::span<float> cells = counts.of(layout.panels()[j]);
    spikes[j] = std::max(spikes[j], spike_in(cells, sampling_errors * std::sqrt(side.worth)));
    if (side.fine.empty()) continue;
    fill_from(side.fine[j], layout.rulers()[j], cells);
    spikes[j] = std::max(spikes[j], spike_in(cells, 0));
  }
  return counts;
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
    std::size_t tests = 0;
    for (std::size_t member = 0; member < group.size; ++member) {
      const float size = std::abs(contrast.deviates[group.offset + member]);
      tests += static_cast<std::size_t>(size > 0);
      if (size <= largest || contrast.effects[group.offset + member] == 0) continue;
      largest = size;
      best.member = member;
    }
    best.score = surprise_of(largest) - std::log(real(tests)) - group.rarity;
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
  const Layout layout(placing, schema, options.scrutiny.max_pairs,
                      real(std::min(before.sample.size(), after.sample.size())));
  std::vector<double> spikes(schema.size());
  std::array counts = {counts_of(layout, before, spikes), counts_of(layout, after, spikes)};
  counts[0].leeway = leeway_between(before, after, spikes);
  Contrast contrast;
  contrast.measure(layout, counts[1], counts[0], Tolerance(options.scrutiny));

  std::vector<Suspect> suspects = suspects_in(layout, contrast);
  if (!suspects.empty()) comparison.p_value = std::min(1.0, std::exp(-suspects[0].score));
  std::erase_if(suspects,
                [&](const Suspect& suspect) { return suspect.score <= -std::log(options.alpha); });
  const Case facts{layout, schema, vocabulary, counts[1], counts[0], after.sample};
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
