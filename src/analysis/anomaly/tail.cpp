#include "analysis/anomaly/tail.h"

#include <algorithm>
#include <cmath>

#include "base/numbers.h"

namespace densketch::anomaly {
namespace {

/// The chance falls by this factor from one knot to the next.
constexpr double knot_ratio = 0.97;
/// The highest readings get no knots. They are too few to trust, and may be anomalies themselves.
constexpr std::size_t untrusted_rows = 7;
/// The tail's scale is measured over this many times as many rows.
constexpr std::size_t scale_span = 8;
constexpr double least_tail_scale = 0.5;
/// A little heavier than exponential, which errs towards calm and never underflows.
constexpr double shape = 0.05;
/// Knots are raised by this share, so that rounding cannot lift a row above its equals.
constexpr double margin = 1e-5;

}  // namespace

Tail::Tail(const Ranking& readings) {
  const std::vector<double>& values = readings.values;
  const std::size_t count = values.size();
  // The new row is one more among them.
  std::vector<double> chances(count);
  double above = 0;
  for (std::size_t i = count; i-- > 0;) {
    above += readings.weights[i];
    chances[i] = above * real(count) / real(count + 1);
  }

  const std::size_t skipped = std::min(untrusted_rows, count / scale_span);
  const std::size_t last = count - 1 - skipped;
  const auto add_knot = [&](std::size_t i) {
    readings_.push_back(static_cast<float>(values[i] + margin * (1 + std::abs(values[i]))));
    scores_.push_back(static_cast<float>(-std::log10(chances[i])));
  };
  add_knot(0);
  for (std::size_t i = 1, knot = 0, first_equal = 0; i <= last; ++i) {
    if (values[i] > values[i - 1]) first_equal = i;
    if (i < last && chances[i] > knot_ratio * chances[knot]) continue;
    if (knot < first_equal && first_equal < i) add_knot(first_equal);
    add_knot(knot = i);
  }

  const std::size_t first = count - std::min(count, scale_span * (skipped + 1));
  const double fall = std::log(chances[first] / chances[last]);
  scale_ = std::max(fall > 0 ? (values[last] - values[first]) / fall : 0, least_tail_scale);
}

double Tail::score(float reading) const {
  if (reading > readings_.back()) {
    return scores_.back() + std::log10(1 + shape * (reading - readings_.back()) / scale_) / shape;
  }
  // The first knot at or above the reading. Branches would be mispredicted half the time.
  std::size_t knot = 0;
  for (std::size_t left = readings_.size(); left > 1; left -= left / 2) {
    knot += left / 2 * static_cast<std::size_t>(readings_[knot + left / 2 - 1] < reading);
  }
  if (knot == 0) return 0;
  const double share = (reading - readings_[knot - 1]) / (readings_[knot] - readings_[knot - 1]);
  return scores_[knot - 1] + share * (scores_[knot] - scores_[knot - 1]);
}

}  // namespace densketch::anomaly
