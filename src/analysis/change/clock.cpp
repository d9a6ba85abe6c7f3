#include "analysis/change/clock.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/change/counter.h"

namespace densketch::change {
namespace {

/// After this many rows in a run that are this many windows late, it is the clock that is wrong: it
/// was set back, or one wild time sent it ahead.
constexpr std::size_t most_late_rows = 100;
constexpr double late_windows = 4;

/// The start of the window that holds a time, and its end.
Interval window_at(double time, double length) {
  const double start = std::min(time, std::floor(time / length) * length);
  const double end = (std::floor(time / length) + 1) * length;
  // Rounding can put a time on the end of its own window.
  return end > time ? Interval{start, end}
                    : Interval{time, std::max(time + length, std::nextafter(time, infinity))};
}

}  // namespace

Clock::Step Clock::advance(const Batch& rows, std::size_t first, Stretch window) {
  const std::uint64_t full =
      window.is_time ? Counter::max_rows : static_cast<std::uint64_t>(window.amount);
  std::size_t count = std::min<std::uint64_t>(rows.rows - first, full - std::min(full, rows_));
  bool is_over = false;
  BlockArray<double> times;
  for (std::size_t done = 0; rows.times && done < count; ++done) {
    if (done % block_rows == 0) {
      convert(*rows.times, first + done, std::min(block_rows, count - done), times.data());
    }
    is_over = !admit(times[done % block_rows], window);
    if (is_over) count = done;
  }
  rows_ += count;
  if (!is_over && rows_ < full) return {count};
  return {count, close(window)};
}

bool Clock::admit(double time, Stretch window) {
  if (!(std::abs(time) < max_value)) return true;
  if (time > latest_) tick_ = std::min(tick_, time - latest_);
  if (std::isnan(latest_)) start_ = time;
  latest_ = time;
  if (!window.is_time) return true;
  late_rows_ = time < end_ - late_windows * window.amount ? late_rows_ + 1 : 0;
  if (late_rows_ == most_late_rows) start_ = end_ = not_a_number;
  if (std::isnan(end_)) end_ = window_at(time, window.amount).high;
  return time < end_;
}

Pace Clock::close(Stretch window) {
  const bool by_the_clock = window.is_time && latest_ >= end_;
  const double end = by_the_clock ? end_ : latest_;
  const Pace pace{real(std::exchange(rows_, 0)), end - start_,
                  by_the_clock || std::isinf(tick_) ? 0 : tick_};
  start_ = end;
  if (by_the_clock) {
    const Interval next = window_at(latest_, window.amount);
    end_ = next.low > start_ + window.amount / 2 ? next.low : next.high;
  }
  return pace.seconds >= 0 ? pace : Pace();
}

std::optional<double> Clock::time() const {
  return std::isnan(start_) ? std::nullopt : std::optional(start_);
}

}  // namespace densketch::change
