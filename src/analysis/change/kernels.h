#pragma once

#include <array>
#include <cstddef>

// The loops over every feature. Arrays are aligned, and padded with zeros to whole vectors.

namespace densketch::change {

/// The signed root of the likelihood-ratio statistic, for a box that holds `a` of `n` new rows and
/// `b` of `m` old ones. It is about standard normal if nothing changed, even for rare boxes.
double deviate(double a, double b, double n, double m);

struct Totals {
  float after = 0;
  float before = 0;
  /// A change matters if it is this large as a share of the rows, and as a deviate.
  float least_share = 0;
  float least_deviate = 0;
};

/// Writes each box's `deviate`, and its change in share, or 0 if that is too small to matter.
/// `effects` may be `after`.
void contrast_boxes(const float* after, const float* before, std::size_t count, Totals totals,
                    float* deviates, float* effects);

/// A surprise is judged in one window, and by the least of three that agree in sign.
inline constexpr std::size_t channels = 2;
inline constexpr std::size_t sudden = 0;
inline constexpr std::size_t sustained = 1;
inline constexpr std::size_t sustained_windows = 3;

/// One group's features, and what is remembered of each.
struct Features {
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
