#pragma once

#include <array>
#include <cmath>
#include <cstddef>

#include "estimate/filter.h"

namespace densketch {

/// One of the two filters of the symlet with four vanishing moments (Daubechies, "Ten Lectures on
/// Wavelets", section 8.1), scaled so that the smooth one sums to 1.
struct WaveletFilter {
  std::array<float, 8> taps;
  /// The tap, as a fraction, on which its energy is centred.
  double centre;
  /// The noise in its coefficients at the finest levels, relative to that of plain counts. Linear
  /// binning has already smoothed some away.
  std::array<double, 5> fine_noise;

  /// The undecimated filter of a level, along the dimension with this stride.
  Filter at(std::size_t level, std::size_t stride) const {
    const auto spacing = std::ptrdiff_t{1} << level;
    const auto offset = std::lround(centre * static_cast<double>(spacing));
    const auto step = static_cast<std::ptrdiff_t>(stride);
    return {taps, -offset * step, spacing * step};
  }
  double noise(std::size_t level) const {
    return level < fine_noise.size() ? fine_noise[level] : 1;
  }
};

inline constexpr WaveletFilter smooth_filter = {
    .taps = {0.022785172948F, -0.008912350721F, -0.070158812089F, 0.210617267102F, 0.568329121704F,
             0.351869534328F, -0.020955482563F, -0.053574450709F},
    .centre = 4.014532,
    .fine_noise = {0.8660, 0.9606, 0.9895, 0.9973, 0.9993}};

inline constexpr WaveletFilter detail_filter = {
    .taps =
        [] {
          std::array<float, 8> mirrored{};
          for (std::size_t k = 0; k < 8; ++k) {
            mirrored[k] = k % 2 == 0 ? smooth_filter.taps[7 - k] : -smooth_filter.taps[7 - k];
          }
          return mirrored;
        }(),
    .centre = 2.846436,
    .fine_noise = {0.4673, 0.7715, 0.9317, 0.9817, 0.9953}};

}  // namespace densketch
