#include "report/recent_rows.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "summary/block.h"

namespace densketch::report {
namespace {

/// A window keeps at most this many values, within these numbers of rows.
constexpr std::size_t most_values = std::size_t{1} << 17;
constexpr std::size_t least_capacity = 1024;
constexpr std::size_t most_capacity = 16'384;
constexpr std::size_t most_windows = 12;

}  // namespace

RecentRows::RecentRows(std::size_t width)
    : capacity_(
          std::clamp(most_values / std::max<std::size_t>(width, 1), least_capacity, most_capacity)),
      open_(width) {}

void RecentRows::add(const Batch& rows, std::size_t begin, std::size_t end) {
  if (open_.columns.empty()) return;
  std::size_t row = begin + skip_;
  while (row < end) {
    if (open_.size() == capacity_) halve();
    const std::size_t room = capacity_ - open_.size();
    if (stride_ == 1) {
      const std::size_t first = std::exchange(row, std::min(row + room, end));
      open_.append(slice_of(rows, first, row));
      continue;
    }
    picked_.clear();
    // An even stride would keep one phase of a cycle, such as only the replies to requests.
    while (row < end && picked_.size() < room) {
      picked_.push_back(row);
      row += 1 + random_.below(2 * stride_ - 1);
    }
    open_.append(rows, picked_);
  }
  skip_ = row - end;
}

void RecentRows::halve() {
  picked_.clear();
  for (std::size_t row = 0; row + 1 < open_.size(); row += 2) {
    picked_.push_back(row + random_.below(2));
  }
  Rows half(open_.columns.size());
  half.append(open_.batch(), picked_);
  open_ = std::move(half);
  stride_ = std::min<std::uint32_t>(2 * stride_, 1 << 30);
}

void RecentRows::close_window() {
  if (open_.size() == 0) return;
  if (open_.size() < capacity_ / 3) stride_ = std::max<std::uint32_t>(stride_ / 2, 1);
  Rows next(open_.columns.size());
  for (std::vector<double>& column : next.columns) column.reserve(open_.size());
  closed_.push_front(std::make_shared<const Rows>(std::exchange(open_, std::move(next))));
  if (closed_.size() > most_windows) closed_.pop_back();
}

Windows RecentRows::latest(std::size_t skipped, std::size_t most) const {
  Windows windows;
  std::size_t rows = 0;
  for (const auto& window : closed_ | std::views::drop(skipped) | std::views::take(most)) {
    if (rows >= capacity_) break;
    windows.push_back(window);
    rows += window->size();
  }
  return windows;
}

}  // namespace densketch::report
