#pragma once

#include "densketch/batch.h"
#include "densketch/mixture_options.h"
#include "estimate/mixture/mixture.h"

namespace densketch {

struct MixtureFit {
  Mixture mixture;
  Convergence convergence;

  template <class Archive>
  void fields(Archive& archive) {
    archive(mixture, convergence.converged, convergence.log_likelihoods);
  }
};

/// Fitting p parameters to n rows costs about p / 2n nats a row, so this many cost 0.01.
inline constexpr std::size_t rows_per_parameter = 50;

/// The rows that a pool needs for the largest mixture that the options allow. It must have them
/// from the start, since a row that has been dropped cannot return.
std::size_t pool_rows_for(const MixtureOptions& options, std::size_t width);

/// The Bayesian information criterion. Lower is better.
double bic(std::size_t parameters, double rows, double mean_log_likelihood);

/// Fits by EM, from the best of several starts. A row must have a positive weight, and the values
/// of all such rows must be finite. The result does not depend on the thread count.
MixtureFit fit_mixture(const Batch& rows, const MixtureOptions& options);

}  // namespace densketch
