#pragma once

#include <vector>

#include "base/numbers.h"
#include "estimate/mixture/gaussians.h"
#include "estimate/mixture/standard_rows.h"

namespace densketch {

/// One iteration's new components, and the mean log likelihood of the old ones.
struct EmStep {
  std::vector<Gaussian> components;
  double log_likelihood = 0;
};

/// An iteration of EM, under the options' kind of covariance and ridge. Rows with a log density
/// below `least_log` are left out, and the new weights sum to the share of the others.
EmStep em_step(const StandardRows& points, const Gaussians& gaussians,
               const MixtureOptions& options, double least_log = -infinity);

/// Iterates until the options' tolerance or limit. Likelihoods are in the points' standard units.
Convergence run_em(const StandardRows& points, const MixtureOptions& options, Gaussians& gaussians);

}  // namespace densketch
