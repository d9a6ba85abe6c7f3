#include "summary/history/clock.h"

#include <algorithm>
#include <cmath>

#include "summary/block.h"

namespace densketch {
namespace {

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

}  // namespace

void Times::read(std::size_t first, std::size_t count, double* out) const {
  if (!rows.times) {
    const double start = first_place + real(first);
    for (int i = 0; i < static_cast<int>(count); ++i) out[i] = start + i;
    return;
  }
  convert(*rows.times, first, count, out);
  for (std::size_t i = 0; i < count; ++i)
    out[i] = std::abs(out[i]) <= max_value ? out[i] : -infinity;
}

Times Clock::advance(const Batch& rows, double memory) {
  const Times times{rows, has_started() ? now_ + 1 : 0};
  if (!rows.times) {
    if (rows.rows > 0) now_ = times.first_place + real(rows.rows - 1);
    return times;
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
  return times;
}

double Clock::merge(const Clock& other, bool by_time) {
  late_rows_ += other.late_rows_;
  if (!by_time && has_started() && other.has_started()) return now_ - other.now_;
  now_ = std::max(now_, other.now_);
  return 0;
}

Batch without_timeless(const Batch& rows, std::vector<double>& weights) {
  for_each_block({rows, 0}, [&](std::span<const double> block, std::size_t first) {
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
