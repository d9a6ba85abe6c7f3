#include "analysis/anomaly/tail.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "base/numbers.h"
#include "summary/block.h"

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

void Tail::score(std::span<const std::size_t> rows, const float* readings, double* scores) const {
  // The first knot at or above each reading. The searches go in step, and so overlap.
  BlockArray<std::uint32_t> knots;
  std::fill_n(knots.begin(), rows.size(), 0);
  for (auto left = static_cast<std::uint32_t>(readings_.size()); left > 1; left -= left / 2) {
    const float* probes = &readings_[left / 2 - 1];
    for (std::size_t i = 0; i < rows.size(); ++i) {
      knots[i] += left / 2 * static_cast<std::uint32_t>(probes[knots[i]] < readings[rows[i]]);
    }
  }
  for (std::size_t i = 0; i < rows.size(); ++i)
    scores[rows[i]] = score_below(knots[i], readings[rows[i]]);
}

double Tail::score_below(std::size_t knot, float reading) const {
  if (reading > readings_.back()) {
    return scores_.back() + std::log10(1 + shape * (reading - readings_.back()) / scale_) / shape;
  }
  if (knot == 0) return 0;
  const double share = (reading - readings_[knot - 1]) / (readings_[knot] - readings_[knot - 1]);
  return scores_[knot - 1] + share * (scores_[knot] - scores_[knot - 1]);
}

}  // namespace densketch::anomaly
