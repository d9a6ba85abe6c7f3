#include "report/board.h"

#include <algorithm>
#include <utility>

namespace densketch::report {
namespace {

constexpr std::size_t most_checks = 1000;
constexpr std::size_t most_entries = 200;
/// The latest entries keep their rows, which take up to 4 MB each.
constexpr std::size_t most_pictures = 24;
/// A change may have lasted this many windows before it raises an alarm.
constexpr std::size_t delay = 3;
constexpr std::size_t calm_windows = 8;

}  // namespace

void Board::start(const ChangeDetector& detector, Notation time) {
  const std::scoped_lock lock(mutex_);
  news_ = {std::make_shared<Schema>(detector.schema()), time, detector.status()};
  recent_ = RecentRows(detector.schema().numbers.size());
}

void Board::post(const ChangeDetector& detector, const Batch& rows, std::span<const Event> events) {
  const ChangeStatus status = detector.status();
  const std::scoped_lock lock(mutex_);
  const std::uint64_t first = status.rows - std::min<std::uint64_t>(rows.rows, status.rows);
  std::size_t done = 0;
  for (const Check& check : detector.checks()) {
    const std::size_t end = std::clamp(check.row, first + done, first + rows.rows) - first;
    recent_.add(rows, std::exchange(done, end), end);
    recent_.close_window();
    news_.checks.push_back(check);
    if (news_.checks.size() > most_checks) news_.checks.pop_front();
    if (news_.checks.size() <= calm_windows) anchor_ = recent_.latest(0, calm_windows);
    for (; !events.empty() && events.front().row <= check.row; events = events.subspan(1)) {
      add(events.front());
    }
  }
  recent_.add(rows, done, rows.rows);
  for (const Event& event : events) add(event);
  news_.status = status;
}

void Board::add(const Event& event) {
  ++news_.counts[event.kind];
  // An anomaly is an input row, and those are never shown.
  if (event.kind == EventKind::anomaly) return;
  auto& entries = news_.entries;
  Entry entry{entries.empty() ? 1 : entries.back()->id + 1, event, sides_of(event)};
  if (std::ranges::any_of(entry.sides, &Windows::empty)) entry.sides.clear();
  entries.push_back(std::make_shared<const Entry>(std::move(entry)));
  if (entries.size() > most_entries) entries.pop_front();
  if (entries.size() > most_pictures) {
    auto& old = entries[entries.size() - most_pictures - 1];
    old = std::make_shared<const Entry>(Entry{old->id, old->event});
  }
}

std::vector<Windows> Board::sides_of(const Event& event) {
  if (event.kind == EventKind::change) {
    Windows before = recent_.latest(delay, calm_windows);
    return {before.empty() ? recent_.latest(1, delay) : before, recent_.latest(0, 1)};
  }
  if (event.kind == EventKind::drift) {
    const Windows now = recent_.latest(0, calm_windows);
    return {std::exchange(anchor_, now), now};
  }
  const auto alarm = std::ranges::find_if(news_.entries, [&](const auto& entry) {
    return entry->event.alarm == event.alarm && entry->event.kind == EventKind::change;
  });
  if (alarm == news_.entries.end() || (*alarm)->sides.empty()) return {};
  if (event.kind == EventKind::end) return {(*alarm)->sides.back(), recent_.latest(0, 1)};
  anchor_ = recent_.latest(0, delay);
  return {(*alarm)->sides.front(), anchor_};
}

Board::News Board::news() const {
  const std::scoped_lock lock(mutex_);
  return news_;
}

Windows Board::latest_rows() const {
  const std::scoped_lock lock(mutex_);
  Windows windows = recent_.latest(0, calm_windows);
  if (windows.empty()) windows.push_back(std::make_shared<const Rows>(recent_.open_window()));
  return windows;
}

}  // namespace densketch::report
