#pragma once

#include <cmath>
#include <cstddef>
#include <numbers>

#include "densketch/options.h"

// The standard normal distribution.

namespace densketch {

inline constexpr double log_root_two_pi = 0.91893853320467274178;

/// The quantile of 1e-12, at which the functions for blocks stop.
inline constexpr double farthest_score = 7.03;

inline double normal_log_pdf(double z) { return -z * z / 2 - log_root_two_pi; }
inline double normal_cdf(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

/// Keeps its digits in both tails.
inline double normal_mass(Interval z) {
  return z.low > 0 ? normal_cdf(-z.low) - normal_cdf(-z.high)
                   : normal_cdf(z.high) - normal_cdf(z.low);
}

/// Infinite at 0 and 1.
double normal_quantile(double p);

/// Replaces a block of probabilities, padded as a `Block`'s are, by their quantiles, to within
/// 1e-7. Those within 1e-12 of an end are taken from there, and so is NaN.
void take_normal_quantiles(double* values, std::size_t count);
/// The inverse, to within a millionth of the nearer tail.
void take_normal_cdfs(double* values, std::size_t count);

}  // namespace densketch
