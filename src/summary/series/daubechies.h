#pragma once

#include <cstddef>
#include <vector>

namespace densketch {

// The scaling filters of the orthonormal wavelets that have the shortest support for their number
// of vanishing moments (Daubechies, "Ten Lectures on Wavelets", sections 6.4 and 8.1). Each has
// twice as many taps as moments, and sums to the square root of 2.

/// The one of extremal phase.
std::vector<double> daubechies_filter(std::size_t moments);
/// The one whose phase is nearest to linear. Up to three moments, it is the same filter.
std::vector<double> symlet_filter(std::size_t moments);

}  // namespace densketch
