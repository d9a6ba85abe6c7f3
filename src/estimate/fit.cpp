#include "estimate/fit.h"

#include <algorithm>

#include "estimate/choice.h"
#include "estimate/duplicates.h"
#include "estimate/joint/table.h"
#include "estimate/mixture/fit.h"
#include "estimate/mixture/grow.h"
#include "estimate/mixture/pooled.h"

namespace densketch {
namespace {

constexpr std::size_t most_components = 64;
/// A larger pool would add more to a file, and to the time of its first query, than to its
/// accuracy.
constexpr std::size_t most_copula_rows = 65536;
/// From this many rows on, a joint grid is taken without a trial. It uses them all, where its
/// rivals have only the pool, and the trial would double the time.
constexpr double ample_rows = 32'768;

Model series_model(const SeriesSummary& summary, const Tally& tally) {
  Series series(summary);
  std::vector<Marginal> bases;
  bases.reserve(series.rank());
  for (std::size_t j = 0; j < series.rank(); ++j) {
    bases.push_back(series.base_of(j, tally.columns[j]));
  }
  return {std::move(bases), std::move(series)};
}

/// A column that is nearly always missing may have no value there.
bool pools_every_column(const Summary& summary) {
  return std::ranges::all_of(summary.marginals(), [&](const Grid& grid) {
    const Dimension& dimension = grid.frame().dimensions[0];
    return std::ranges::any_of(summary.pool().rows().columns[dimension.column],
                               [&](double value) { return dimension.usable.contains(value); });
  });
}

/// A model of some columns of the pool, by the automatic method.
Model narrow_model(const Summary& summary, std::span<const ColumnSpec> specs,
                   std::span<const std::size_t> columns) {
  Rows rows(0);
  for (const std::size_t j : columns) rows.columns.push_back(summary.pool().rows().columns[j]);
  rows.weights = summary.pool().weights();
  return fit_rows(rows.batch(), picked(specs, columns),
                  columns.size() <= 2 ? Method::wavelet : Method::automatic);
}

/// The method, unless it takes a trial to say.
Method evident_method(const Summary& summary, Method asked) {
  const Grid* joint = summary.joint();
  const bool is_ample =
      joint != nullptr && joint->weight() * joint->rows_per_weight() >= ample_rows;
  return asked == Method::automatic && is_ample ? Method::wavelet : asked;
}

}  // namespace

Needs needs_of(Method method, std::size_t columns) {
  if (method == Method::mixture) return {.pool_rows = pool_rows_for({}, columns)};
  if (method == Method::series) return {};
  if (columns <= max_wavelet_columns)
    return {.joint_grid = method != Method::copula && columns > 1};
  return {.pool_rows = std::min(most_copula_rows, pool_rows_for({}, columns))};
}

FittedBases::FittedBases(const Summary& summary, const Tally& tally,
                         std::span<const ColumnSpec> columns)
    : bases(std::make_shared<std::vector<Marginal>>(columns.size())) {
  std::optional<Pool> spare;
  const Rows& rows = summary.evidence(spare);
  std::vector<double> each(columns.size(), infinity);
  for_each_task(columns.size(), [&](std::size_t j) {
    const Grid& grid = summary.marginals()[j];
    const Dimension& dimension = grid.frame().dimensions[0];
    const bool is_plain = summary.is_untied(j) && dimension.ties.step == 0;
    const std::vector<double> sample =
        is_plain ? std::vector<double>() : sorted_values(rows.columns[j], columns[j]);
    // A pool that was drawn by weight says nothing about duplicates.
    std::optional<double> found;
    if (rows.weights.empty()) {
      found = is_plain ? 1 : copies_per_row(sample, tally.columns[j].present, dimension.ties);
    }
    each[j] = found.value_or(infinity);
    (*bases)[j] = Marginal(grid, found.value_or(1), tally.columns[j], columns[j].bounds, sample);
  });
  // A row is a duplicate only if each of its values is.
  if (const double least = std::ranges::min(each); least < infinity) copies = least;
}

std::function<Model::Law()> FittedBases::joint(const Grid& grid) const {
  return [bases = bases, frame = grid.frame(), counts = counts_of(grid, copies)] {
    return Joint(frame, counts, *bases);
  };
}

MixtureLaw grown_law(const Rows& rows, Bases bases, Method method, std::size_t most_components,
                     std::uint64_t seed) {
  const bool is_copula = method == Method::copula;
  const Mixture mixture =
      grow_mixture(is_copula ? normal_scores(rows, bases) : rows, most_components, seed);
  return {mixture.anonymous(rows.size()), is_copula};
}

Model fit_model(const Synopsis& synopsis, std::span<const ColumnSpec> columns,
                const Options& options) {
  if (synopsis.summary() == nullptr) return series_model(*synopsis.series(), synopsis.tally);
  const Summary& summary = *synopsis.summary();
  const FittedBases fitted(summary, synopsis.tally, columns);
  const Method method = evident_method(summary, options.method);
  if (columns.size() == 1 && method != Method::mixture) {
    return {fitted.bases, Lazy<Model::Law>::of(Independent()), Lazy<Method>::of(method)};
  }
  if (method == Method::wavelet) {
    return {fitted.bases, Lazy(fitted.joint(*summary.joint())), Lazy<Method>::of(method)};
  }

  const auto copy = std::make_shared<const Synopsis>(synopsis);
  const std::uint64_t seed = options.seed;
  const std::vector specs(columns.begin(), columns.end());
  const Lazy<Method> chosen(
      [=] { return method == Method::automatic ? choose_method(*copy, specs, seed) : method; });
  const auto law = [=]() -> Model::Law {
    const Summary& kept = *copy->summary();
    if (*chosen == Method::wavelet) return fitted.joint(*kept.joint())();
    const Rows rows = rows_for_mixture(kept.pool().weighted_rows(), kept, *fitted.bases, seed);
    if (method != Method::mixture)
      return grown_law(rows, *fitted.bases, *chosen, most_components, seed);
    return MixtureLaw(fit_mixture(rows.batch(), {.seed = seed}).mixture.anonymous(rows.size()),
                      false);
  };
  Model model(fitted.bases, Lazy<Model::Law>(law), chosen);
  if (method != Method::automatic || !pools_every_column(summary)) return model;
  const auto make = [copy, specs](std::span<const std::size_t> some) {
    return narrow_model(*copy->summary(), specs, some);
  };
  return std::move(model).narrowed_by(make, max_wavelet_columns);
}

Model fit_rows(const Batch& rows, std::span<const ColumnSpec> columns, Method method) {
  const Options options{.method = method};
  Synopsis synopsis(columns, options, needs_of(method, columns.size()));
  synopsis.add(rows, tally_of(rows, columns));
  if (std::ranges::count(synopsis.tally.columns, 0, &ColumnTally::present) > 0)
    throw_impossible_conditions();
  std::optional<Synopsis> spare;
  return fit_model(synopsis.settled(spare), columns, options);
}

}  // namespace densketch
