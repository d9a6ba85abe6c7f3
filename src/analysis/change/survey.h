#pragma once

#include <array>
#include <cstddef>

// The loop that judges every feature by its history. Arrays are as for the other kernels.

namespace densketch::change {

/// A surprise is judged in one window, and by the least of three that agree in sign.
inline constexpr std::size_t channels = 2;
inline constexpr std::size_t sudden = 0;
inline constexpr std::size_t sustained = 1;
inline constexpr std::size_t sustained_windows = 3;

/// One group's features, and what is remembered of each.
struct Features {
  static constexpr std::size_t most = 4096;

  std::size_t count = 0;
  const float* deviates = nullptr;
  const float* effects = nullptr;
  /// The reference's rows in each.
  const float* support = nullptr;
  /// The mean squared deviate. It lags, so that the windows of an alarm can be kept out of it.
  float* noise = nullptr;
  /// The last two deviates, and a running mean of those before them.
  float* last = nullptr;
  float* before_last = nullptr;
  float* lean = nullptr;
};

struct Survey {
  /// For each channel: the greatest surprise, and the greatest among the changes that matter.
  std::array<float, channels> greatest = {};
  std::array<float, channels> material = {};
  std::array<std::size_t, channels> member = {};
  /// The noise of the features that have some support.
  float mean_noise = 0;
};

struct SurveyRates {
  /// A feature's surprise is divided by how much noisier than this it is.
  float usual_noise = 1;
  /// Whether the deviates are a window's, and so are judged against their history and join it.
  bool is_next = true;
  float noise_rate = 0;
  float lean_rate = 0;
  /// A squared deviate is learnt as at most this many times the noise.
  float most_noise_ratio = 1;
};

/// A surprise is about minus the log of a tail probability, had the rows been independent.
Survey survey(const Features& features, SurveyRates rates);

}  // namespace densketch::change
