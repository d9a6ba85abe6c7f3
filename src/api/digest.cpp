#include "api/digest.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/change/sample.h"
#include "api/state.h"
#include "base/random.h"
#include "base/weights.h"

namespace densketch {
namespace {

using change::Digest;

/// Draws from a density count for no more than the rows that a model of many columns is fitted to.
/// There are enough of them that their own noise is slight beside that.
constexpr double most_modelled_rows = 8192;
constexpr std::size_t digest_draws = 32'768;
constexpr std::size_t most_pooled_rows = 32'768;
/// Rows that were repeated to stand for their weights are a little noisier than the weights were.
constexpr double resampling_loss = 0.8;

/// Repeats each row in proportion to its weight, by systematic sampling.
Digest from_weighted(const Rows& rows) {
  const double heaviest = std::ranges::max(rows.weights);
  double sum = 0;
  for (const double weight : rows.weights) sum += weight / heaviest;
  std::vector<std::size_t> picked;
  double due = 0.5;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    due += rows.weights[i] / heaviest / sum * real(digest_draws);
    picked.resize(static_cast<std::size_t>(due), i);
  }
  Digest digest{Rows(rows.columns.size()),
                resampling_loss * effective_size(rows.weights) / real(picked.size())};
  digest.sample.append({.rows = rows.size(), .columns = rows.batch().columns}, picked);
  return digest;
}

Digest from_pool(const Summary& summary, const Info& info) {
  Rows rows = summary.pool().leading(most_pooled_rows).weighted_rows();
  Digest digest = rows.weights.empty() ? Digest{std::move(rows)} : from_weighted(rows);
  // The pool leaves out the rows that have no value at all.
  const double empty_rows = real(info.skipped_rows - info.weightless_rows) / real(info.rows);
  const auto size =
      static_cast<std::size_t>(real(digest.sample.size()) * (1 + std::min(empty_rows, 15.0)));
  for (std::vector<double>& column : digest.sample.columns) column.resize(size, not_a_number);
  return digest;
}

/// Gives a column of draws the quantiles of the column's own fine grid, in the order that it has.
/// A mixture's draws follow neither point masses nor walls.
void match_marginal(const Density& density, std::size_t column, std::vector<double>& draws) {
  std::vector<std::size_t> order(draws.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return draws[i]; });
  std::vector<double> ranks(draws.size());
  for (std::size_t k = 0; k < order.size(); ++k)
    ranks[order[k]] = (real(k) + 0.5) / real(order.size());
  density.quantile(column, ranks, draws);
}

/// A density spreads each value of a rounded column over its step, which real rows never are.
void round_draws(const Marginal& column, std::vector<double>& draws) {
  // Through decimal digits, so that a value is the very one that a table would give.
  constexpr double digits = 14;
  constexpr Interval exact_powers{1, 1e22};
  const double largest = std::max(-column.quantile(0), column.quantile(1));
  const double power = std::pow(10, digits - std::ceil(std::log10(largest)));
  for (double& draw : draws) {
    const double site = column.rounded(draw);
    if (site == draw || std::ranges::count(column.atoms(), draw, &Atom::value) > 0) continue;
    draw = exact_powers.contains(power) ? std::rint(site * power) / power : site;
  }
}

Digest from_density(const Sketch& sketch, const Info& info) {
  const std::size_t width = info.columns.size();
  std::vector<double> draws(digest_draws * width);
  sketch.density().sample(draws, sketch.options().seed);
  const double worth = std::min(sketch.density().model().column(0).rows(), most_modelled_rows);
  Digest digest{Rows(width), worth / real(digest_draws), true};
  digest.misfit = sketch.state().misfit;
  digest.sample.append(Batch::of_rows(draws, width));
  Random random(sketch.options().seed, 0);
  const double rows = real(info.rows + info.skipped_rows - info.weightless_rows);
  for (std::size_t j = 0; j < width; ++j) {
    if (info.method == Method::mixture)
      match_marginal(sketch.density(), j, digest.sample.columns[j]);
    round_draws(sketch.density().model().column(j), digest.sample.columns[j]);
    for (double& value : digest.sample.columns[j]) {
      if (random.uniform() * rows > real(info.columns[j].present)) value = not_a_number;
    }
  }
  return digest;
}

/// A series cannot follow what is narrower than a cell. Its cdf is then out by up to a few times
/// the most that a cell's mass stands out from its neighbours'.
double error_of_series(const Density& density, const SeriesInfo& series) {
  constexpr double error_per_roughness = 4;
  const std::size_t cells = std::size_t{1} << series.level;
  double roughness = 0;
  for (std::size_t j = 0; j < series.box.size(); ++j) {
    // With an empty cell beyond each end.
    std::vector<double> edges(cells + 3);
    for (std::size_t i = 0; i < edges.size(); ++i) {
      edges[i] = std::lerp(series.box[j].low, series.box[j].high, (real(i) - 1) / real(cells));
    }
    std::vector<double> below(edges.size());
    density.cdf(j, edges, below);
    for (std::size_t i = 0; i < cells; ++i) {
      const double third_difference = below[i + 3] - 3 * below[i + 2] + 3 * below[i + 1] - below[i];
      roughness = std::max(roughness, std::abs(third_difference) / 2);
    }
  }
  return error_per_roughness * roughness;
}

}  // namespace

Digest digest_of(const Sketch& sketch) {
  const Info info = sketch.quick_info();
  if (info.rows == 0) throw Error("the sketch has no rows");
  std::optional<Synopsis> spare;
  const Summary* summary = sketch.state().pooled_summary(spare);
  Digest digest = summary != nullptr ? from_pool(*summary, info) : from_density(sketch, info);
  change::blank_unusable(digest.sample, sketch.columns());
  if (summary != nullptr && summary->pool().rows().size() >= info.rows &&
      info.rows <= most_pooled_rows)
    return digest;

  const Density density = sketch.density();
  for (std::size_t j = 0; j < info.columns.size(); ++j) {
    digest.fine.push_back(
        {[density, j](std::span<const double> x, std::span<double> out) { density.cdf(j, x, out); },
         density.model().column(j).rows()});
  }
  if (info.series) digest.cdf_error = error_of_series(density, *info.series);
  return digest;
}

}  // namespace densketch
