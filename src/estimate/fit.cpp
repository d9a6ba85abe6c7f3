#include "estimate/fit.h"

#include <algorithm>

#include "estimate/duplicates.h"
#include "estimate/joint/table.h"
#include "estimate/mixture/fit.h"
#include "estimate/mixture/pooled.h"

namespace densketch {
namespace {

/// Each variance gains this share of columns / rows, which steadies covariances from few rows.
constexpr double ridge_share = 0.25;
/// Scores are already near normal, so a tighter fit, or more starts, would add mostly time.
constexpr double copula_tolerance = 3e-4;

MixtureLaw fit_law(const Rows& rows, Bases bases, const Options& options) {
  if (options.method == Method::mixture) {
    return {fit_mixture(rows.batch(), {.seed = options.seed}).mixture.anonymous(rows.size()),
            false};
  }
  const MixtureOptions chosen{.tolerance = copula_tolerance,
                              .starts = 1,
                              .ridge = ridge_share * real(bases.size()) / real(rows.size()),
                              .seed = options.seed};
  const Rows scores = normal_scores(rows, bases, options.seed);
  return {fit_mixture(scores.batch(), chosen).mixture.anonymous(rows.size()), true};
}

}  // namespace

Needs needs_of(Method method, std::size_t columns) {
  return {.joint_grid = method == Method::wavelet && columns > 1,
          .pool_rows = method == Method::mixture ? pool_rows_for({}, columns) : 0};
}

Model fit_model(const Summary& summary, const Tally& tally, std::span<const ColumnSpec> columns,
                const Options& options) {
  const Pool& pool = summary.pool();
  const auto bases = std::make_shared<std::vector<Marginal>>(columns.size());
  std::vector<double> copies(columns.size(), infinity);
  for_each_task(columns.size(), [&](std::size_t j) {
    const Grid& grid = summary.marginals()[j];
    const Dimension& dimension = grid.frame().dimensions[0];
    const std::vector<double> sample = sorted_values(pool.rows(), dimension);
    // A pool that was drawn by weight says nothing about duplicates.
    const std::optional<double> found =
        pool.rows().weights.empty()
            ? copies_per_row(sample, tally.columns[j].present, dimension.ties)
            : std::nullopt;
    copies[j] = found.value_or(infinity);
    (*bases)[j] = Marginal(grid, found.value_or(1), tally.columns[j], columns[j].bounds, sample);
  });

  std::function<Model::Law()> law = [] { return Independent(); };
  if (const Grid* grid = summary.joint()) {
    // A row is a duplicate only if each of its values is.
    const double least = std::ranges::min(copies);
    law = [bases, frame = grid->frame(), counts = counts_of(*grid, least < infinity ? least : 1)] {
      return Joint(frame, counts, *bases);
    };
  } else if (options.method == Method::mixture || columns.size() > 1) {
    law = [bases, options, rows = rows_for_mixture(summary, *bases, options.seed)] {
      return fit_law(rows, *bases, options);
    };
  }
  return {bases, Lazy(std::move(law))};
}

Model fit_model(const SeriesSummary& summary, const Tally& tally) {
  Series series(summary);
  std::vector<Marginal> bases;
  for (std::size_t j = 0; j < series.rank(); ++j) {
    bases.push_back(series.base_of(j, tally.columns[j]));
  }
  return {std::move(bases), std::move(series)};
}

}  // namespace densketch
