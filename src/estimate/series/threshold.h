#pragma once

#include <cstddef>

#include "densketch/series_options.h"
#include "estimate/series/lattice.h"
#include "summary/series/sums.h"

namespace densketch {

// Equation numbers are those of Caudle, Karlsson and Pyeatt, "Multivariate Wavelet Density
// Estimation for Streaming Data: A Parallel Programming Approach".

/// Equation 10 at the finest level, for the box mapped onto the unit cube.
Lattice scaling_coefficients(const SeriesSums& sums);

/// The level j0 of equation 7, whose scaling coefficients are never thresholded.
std::size_t coarsest_level(std::size_t finest);

/// The finest scaling coefficients of the series, once the universal threshold of equation 14 has
/// been applied to its wavelet coefficients.
Lattice thresholded(const SeriesSums& sums, Threshold rule);

}  // namespace densketch
