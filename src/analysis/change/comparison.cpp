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
/// A fine cdf blurs a spike over less than this share of a cell, on each side.
constexpr double blur = 0.25;

using Edges = std::array<double, column_cells + 1>;

/// The share of a column's rows below each cell, and how far that may be out.
struct Cumulative {
  Edges shares = {};
  Edges doubts = {};
  double rows = 0;
};

Cumulative cumulative_of(std::span<const float> cells) {
  Cumulative result;
  std::inclusive_scan(cells.begin(), cells.end(), result.shares.begin() + 1, std::plus(), 0.0);
  result.rows = result.shares.back();
  for (double& share : result.shares) share /= std::max(result.rows, 1e-9);
  return result;
}

/// A spike beside an edge may have been blurred across it, so any mass there beyond what lies just
/// further out is in doubt.
Cumulative cumulative_of(const FineColumn& column, const Ruler& ruler) {
  Cumulative result{.rows = column.rows};
  result.shares.back() = 1;
  for (std::size_t cell = 1; cell < column_cells; ++cell) {
    const double edge = ruler.boundary(cell);
    const double reach = blur * (ruler.value(real(cell + 1)) - ruler.value(real(cell)));
    const std::array x = {edge - 3 * reach, edge - reach, edge, edge + reach, edge + 3 * reach};
    std::array<double, x.size()> below{};
    column.cdf(x, below);
    result.shares[cell] = below[2];
    const double beside = std::min(below[1] - below[0], below[4] - below[3]);
    result.doubts[cell] = std::max(0.0, below[3] - below[1] - beside);
  }
  return result;
}

/// Brings two cdfs as near each other as their doubts allow.
void reconcile(Cumulative& first, Cumulative& second) {
  for (std::size_t cell = 1; cell < column_cells; ++cell) {
    const double gap = second.shares[cell] - first.shares[cell];
    const double doubt = first.doubts[cell] + second.doubts[cell];
    if (doubt == 0) continue;
    const double closed = std::clamp(gap / doubt, -1.0, 1.0);
    first.shares[cell] += closed * first.doubts[cell];
    second.shares[cell] -= closed * second.doubts[cell];
  }
}

/// Both sides' counts: of the samples, but for what the fine columns know better.
std::array<Counts, 2> counts_of(const Layout& layout, std::array<const Digest*, 2> sides) {
  std::array<Counts, 2> counts;
  for (std::size_t k = 0; k < 2; ++k) {
    counts[k] = count(layout, sides[k]->sample);
    counts[k].merge(Counts(layout), sides[k]->worth);
    for (const Panel& panel : layout.panels()) {
      // A density smooths over the exact values.
      if (sides[k]->is_drawn && panel.kind == Panel::Kind::hashes)
        std::ranges::fill(counts[k].of(panel), 0);
    }
  }
  if (sides[0]->fine.empty() && sides[1]->fine.empty()) return counts;
  for (std::size_t j = 0; j < layout.rulers().size(); ++j) {
    const Panel& panel = layout.panels()[j];
    std::array<Cumulative, 2> cdfs;
    for (std::size_t k = 0; k < 2; ++k) {
      cdfs[k] = sides[k]->fine.empty() ? cumulative_of(counts[k].of(panel))
                                       : cumulative_of(sides[k]->fine[j], layout.rulers()[j]);
    }
    reconcile(cdfs[0], cdfs[1]);
    for (std::size_t k = 0; k < 2; ++k) {
      double below = 0;
      for (std::size_t cell = 0; cell < column_cells; ++cell) {
        const double next = std::max(below, cdfs[k].shares[cell + 1]);
        counts[k].of(panel)[cell] =
            static_cast<float>(cdfs[k].rows * (next - std::exchange(below, next)));
      }
    }
  }
  return counts;
}

double distance_of(const Case& facts, std::size_t column) {
  const Panel& panel = facts.layout.panels()[column];
  const Cumulative after = cumulative_of(facts.after.of(panel));
  const Cumulative before = cumulative_of(facts.before.of(panel));
  double distance = 0;
  double previous = 0;
  for (std::size_t cell = 1; cell <= column_cells; ++cell) {
    const double gap = after.shares[cell] - before.shares[cell];
    distance = std::max(distance, std::abs(facts.schema.is_text(column) ? gap - previous : gap));
    previous = gap;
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
  const Layout layout(std::array{before.sample.batch(), after.sample.batch()}, schema,
                      options.scrutiny.max_pairs);
  const std::array<Counts, 2> counts = counts_of(layout, {&before, &after});
  Tolerance tolerance(options.scrutiny);
  const double error = before.cdf_error + after.cdf_error;
  tolerance.column_share += error;
  tolerance.effect += 2 * error;
  if (before.is_drawn || after.is_drawn) {
    tolerance.pair_share += model_share + error;
    tolerance.dependence += model_dependence + 2 * error;
  }
  Contrast contrast;
  contrast.measure(layout, counts[1], counts[0], tolerance);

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
}

}  // namespace densketch::change
