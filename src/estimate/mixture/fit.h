#pragma once

#include "densketch/batch.h"
#include "densketch/mixture_options.h"
#include "estimate/mixture/mixture.h"

namespace densketch {

struct MixtureFit {
  Mixture mixture;
  Convergence convergence;
};

/// Fits by EM, from the best of several starts. A row must have a positive weight, and the values
/// of all such rows must be finite. The result does not depend on the thread count.
MixtureFit fit_mixture(const Batch& rows, const MixtureOptions& options);

}  // namespace densketch
