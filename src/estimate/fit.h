#pragma once

#include <span>

#include "estimate/model.h"
#include "summary/history/synopsis.h"

namespace densketch {

Needs needs_of(Method method, std::size_t columns);

/// The synopsis must be settled, and every column must have a value. The marginals are fitted now,
/// and the law, from a copy of what it needs, when it is first used.
Model fit_model(const Synopsis& synopsis, std::span<const ColumnSpec> columns,
                const Options& options);

/// Sketches some rows and fits them. Throws as for impossible conditions if a column has no value.
Model fit_rows(const Batch& rows, std::span<const ColumnSpec> columns, Method method);

/// The marginals of a summary.
struct FittedBases {
  FittedBases(const Summary& summary, const Tally& tally, std::span<const ColumnSpec> columns);

  /// Takes a copy of the grid, and returns what fits its law.
  std::function<Model::Law()> joint(const Grid& grid) const;

  std::shared_ptr<std::vector<Marginal>> bases;
  /// How many times over a whole row typically appears.
  double copies = 1;
};

/// A copula or a plain mixture, from `rows_for_mixture`.
MixtureLaw grown_law(const Rows& rows, Bases bases, Method method, std::size_t most_components,
                     std::uint64_t seed);

}  // namespace densketch
