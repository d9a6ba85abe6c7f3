#include "analysis/change/digest.h"

#include <algorithm>

#include "analysis/change/counter.h"

namespace densketch::change {
namespace {

/// How far two densities that were fitted to one law may differ in dependence.
constexpr double model_dependence = 0.1;
/// Moving a share of the rows changes a smooth score by at most about this many times as much.
constexpr double effect_per_share = 4;
/// A fine cdf blurs a spike, and may so put its rows in the wrong cell. A sketch counts a value
/// with a hundredth of the rows exactly, which bounds the error of a box with a spike at each end.
constexpr double most_blurred = 0.02;

}  // namespace

Counts count(const Layout& layout, const Digest& digest) {
  Counts counts = count(layout, digest.sample);
  counts.scale(digest.worth);
  for (const Panel& panel : layout.panels()) {
    // A density smooths over the exact values.
    if (digest.is_drawn && panel.is_hashed()) std::ranges::fill(counts.of(panel), 0);
  }
  return counts;
}

Leeway leeway_between(const Digest& before, const Digest& after, std::span<const double> spikes) {
  if (before.fine.empty() && after.fine.empty()) return {};
  const double error = before.cdf_error + after.cdf_error;
  const double misfit = before.misfit + after.misfit;
  Leeway leeway{.effect = effect_per_share * error};
  for (const double spike : spikes)
    leeway.columns.push_back(error + std::min(2 * spike, most_blurred + misfit));
  if (before.is_drawn || after.is_drawn) {
    leeway.pair = model_share + error + misfit;
    leeway.dependence = model_dependence + effect_per_share * (error + misfit);
  }
  return leeway;
}

Counts reference_of(const Layout& layout, const Digest& digest) {
  Counts counts = count(layout, digest);
  if (!digest.is_drawn) return counts;
  // The misfit was measured on the cells and pairs of real rows, and these are those of draws. So a
  // column is trusted no more than a pair, and a pair not at all if gaps could decide its rows.
  Leeway& leeway = counts.leeway = leeway_between(digest, {Rows()}, {});
  leeway.columns.assign(counts.missing.size(), leeway.pair);
  leeway.effect = effect_per_share * leeway.pair;
  for (const Panel& panel : layout.panels().subspan(layout.first_pair())) {
    const double gaps = counts.missing[panel.first] + counts.missing[panel.second];
    if (gaps > model_share * counts.rows) std::ranges::fill(counts.of(panel), 0);
  }
  return counts;
}

}  // namespace densketch::change
