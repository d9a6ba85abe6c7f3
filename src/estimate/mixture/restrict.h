#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "densketch/batch.h"
#include "densketch/options.h"
#include "estimate/mixture/gaussians.h"

// Marginals, conditionals and box probabilities of a mixture of full Gaussians.

namespace densketch {

using Components = std::vector<Gaussian>;

Components marginal_of(const Components& components, std::span<const std::size_t> columns);

struct Restricted {
  /// Over the other columns, with weights that sum to 1. None if the interval has no mass.
  Components components;
  /// Of the interval; or, if it is a point, the density there.
  double log_mass = 0;
};

/// Conditions on a column. Given a point this is exact. An interval cuts each component into at
/// most `strata` slices, each of which is replaced by the Gaussian with its mean and covariance.
Restricted restricted(const Components& components, std::size_t column, Interval values,
                      std::size_t strata);

/// The slices that `cuts` intervals may each make of a component, to leave about `most` in all.
std::size_t strata_within(std::size_t most, std::size_t components, std::size_t cuts);

/// The mass in each cell between the edges.
void masses_of(const Components& components, const Axes& edges, double* out);

}  // namespace densketch
