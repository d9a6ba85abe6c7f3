#include "summary/history/clock.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace densketch {
namespace {

/// At most this share of a batch's times can be set aside as false.
constexpr double most_false_share = 0.01;

/// Calls `visit(times, first_row)` for each block of a batch.
template <class Visit>
void for_each_block(const Times& times, Visit visit) {
  BlockArray<double> block;
  for (std::size_t first = 0; first < times.rows.rows; first += block_rows) {
    const std::size_t count = std::min(block_rows, times.rows.rows - first);
    times.read(first, count, block.data());
    visit(std::span<const double>(block.data(), count), first);
  }
}

/// Whether any time may be past the limit. Gathering signs, unlike comparing, is vectorised
/// anywhere.
bool reaches(const Column& times, std::size_t rows, double limit) {
  BlockArray<double> block;
  std::uint64_t signs = 0;
  for (std::size_t first = 0; first < rows; first += block_rows) {
    const std::size_t count = std::min(block_rows, rows - first);
    convert(times, first, count, block.data());
    for (std::size_t i = 0; i < count; ++i) signs |= std::bit_cast<std::uint64_t>(limit - block[i]);
  }
  return signs >> 63 != 0;
}

/// The times on either side of a cut.
struct Divide {
  double latest_below = -infinity;
  Interval above{infinity, -infinity};
  std::size_t count_above = 0;

  Divide(const Times& times, double cut) {
    for_each_block(times, [&](std::span<const double> block, std::size_t /*first*/) {
      for (const double time : block) {
        if (time <= cut) {
          latest_below = std::max(latest_below, time);
          continue;
        }
        above = {std::min(above.low, time), std::max(above.high, time)};
        ++count_above;
      }
    });
  }
};

}  // namespace

void Times::read(std::size_t first, std::size_t count, double* out) const {
  if (!rows.times) {
    const double start = first_place + real(first);
    for (int i = 0; i < static_cast<int>(count); ++i) out[i] = start + i;
    return;
  }
  convert(*rows.times, first, count, out);
  for (std::size_t i = 0; i < count; ++i)
    out[i] = out[i] >= -max_value && out[i] <= latest_credible ? out[i] : -infinity;
}

Times Clock::times_of(const Batch& rows, double memory) const {
  Times times{rows, has_started() ? now_ + 1 : 0};
  const double allowed = std::floor(most_false_share * real(rows.rows));
  if (!rows.times || allowed == 0) return times;
  double last = 0;
  times.read(rows.rows - 1, 1, &last);
  last = std::max(last, now_);
  if (last == -infinity || !reaches(*rows.times, rows.rows, last + memory)) return times;
  // False times may be of many sizes, so it works down through the few that are allowed.
  const Times all = times;
  for (double latest = Divide(all, last + memory).above.high; latest - last > memory;) {
    const Divide divide(all, std::midpoint(last, latest));
    if (real(divide.count_above) > allowed || divide.latest_below >= latest) break;
    latest = std::max(divide.latest_below, last);
    if (divide.above.low - latest > std::max(memory, latest - last)) times.latest_credible = latest;
  }
  return times;
}

void Clock::advance(const Times& times, double memory) {
  if (!times.rows.times) {
    if (times.rows.rows > 0) now_ = times.first_place + real(times.rows.rows - 1);
    return;
  }
  double now = now_;
  std::uint64_t late = 0;
  for_each_block(times, [&](std::span<const double> block, std::size_t /*first*/) {
    for (const double time : block) {
      now = std::max(now, time);
      late += static_cast<std::uint64_t>(time <= now - memory) &
              static_cast<std::uint64_t>(time > -infinity);
    }
  });
  now_ = now;
  late_rows_ += late;
}

double Clock::merge(const Clock& other, bool by_time) {
  late_rows_ += other.late_rows_;
  if (!by_time && has_started() && other.has_started()) return now_ - other.now_;
  now_ = std::max(now_, other.now_);
  return 0;
}

Batch without_timeless(const Times& times, std::vector<double>& weights) {
  const Batch& rows = times.rows;
  for_each_block(times, [&](std::span<const double> block, std::size_t first) {
    if (std::count(block.begin(), block.end(), -infinity) == 0) return;
    if (weights.empty()) {
      weights.assign(rows.rows, 1);
      if (rows.weights) convert(*rows.weights, 0, rows.rows, weights.data());
    }
    for (std::size_t i = 0; i < block.size(); ++i) {
      if (block[i] == -infinity) weights[first + i] = 0;
    }
  });
  Batch timed = rows;
  if (!weights.empty()) timed.weights = Column{.data = weights.data()};
  return timed;
}

}  // namespace densketch
