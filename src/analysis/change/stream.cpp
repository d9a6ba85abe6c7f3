#include "analysis/change/stream.h"

#include <algorithm>
#include <array>
#include <utility>

#include "densketch/error.h"

namespace densketch::change {
namespace {

/// Rows are held for this many windows, which shows a slow cycle, or up to this many values.
constexpr std::size_t most_held_windows = 16;
constexpr std::size_t most_held_values = std::size_t{1} << 20;
constexpr std::size_t sampled_rows = 1024;

}  // namespace

void Stream::add(const Batch& rows, Setting& setting) {
  std::size_t held = 0;
  if (!monitor_) {
    const std::size_t room = most_held_values / setting.schema.size() - held_.size();
    held = std::min(rows.rows, room);
    held_.append(slice_of(rows, 0, held));
    if (held < room) return;
  }
  const Batch rest = slice_of(rows, held, rows.rows);
  const Layout& layout = place(setting).layout();
  const bool is_small = rest.rows < block_rows;
  if (is_small) held_.append(rest);
  if (!is_small || held_.size() >= block_rows) count_held(layout);
  if (!is_small) count_rows(layout, rest);
}

double Stream::close(Pace pace, Setting& setting) {
  if (!monitor_) {
    held_windows_.push_back({held_.size(), pace});
    if (held_windows_.size() == most_held_windows) place(setting);
    return not_a_number;
  }
  Monitor& monitor = *monitor_;
  Window window = take_window(monitor.layout(), setting);
  window.counts.pace = pace;
  return monitor.check(std::move(window), setting);
}

void Stream::arm(bool is_trusted, Setting& setting) {
  if (!monitor_ && held_.size() == 0) throw Error("the reference has no rows");
  Monitor& monitor = place(setting);
  const Window open = take_window(monitor.layout(), setting);
  monitor.arm(is_trusted ? open.counts : Counts(monitor.layout()));
}

void Stream::arm(const Digest& reference, Setting& setting) {
  Monitor& monitor = lay_out(reference.sample.batch(), setting);
  monitor.arm(reference_of(monitor.layout(), reference));
}

Monitor& Stream::place(Setting& setting) {
  if (monitor_) return *monitor_;
  const Rows rows = std::exchange(held_, Rows(setting.schema.size()));
  const Batch all = rows.batch();
  Monitor& monitor = lay_out(all, setting);
  std::size_t first = 0;
  for (const auto& [end, pace] : std::exchange(held_windows_, {})) {
    add(slice_of(all, first, end), setting);
    close(pace, setting);
    first = end;
  }
  add(slice_of(all, first, all.rows), setting);
  return monitor;
}

Monitor& Stream::lay_out(const Batch& rows, const Setting& setting) {
  const auto [length, is_time] = setting.options.window;
  const double seen = real(rows.rows) / std::max(1.0, real(held_windows_.size()));
  Monitor& monitor = monitor_.emplace(Layout(
      {&rows, 1}, setting.schema, setting.options.scrutiny.max_pairs, is_time ? seen : length));
  counter_ = Counter(monitor.layout());
  start_sample(setting);
  return monitor;
}

void Stream::count_rows(const Layout& layout, const Batch& rows) {
  counter_.add(layout, rows);
  sample_.add(rows);
}

void Stream::count_held(const Layout& layout) {
  if (held_.size() == 0) return;
  count_rows(layout, held_.batch());
  for (std::vector<double>& column : held_.columns) column.clear();
}

Window Stream::take_window(const Layout& layout, const Setting& setting) {
  count_held(layout);
  Window window{counter_.take(layout), std::move(sample_).rows()};
  start_sample(setting);
  return window;
}

void Stream::start_sample(const Setting& setting) {
  sample_ = RowSample(setting.schema.size(), sampled_rows, setting.options.seed + windows_++);
}

void Stream::report(ChangeStatus& status) const {
  status.windows_to_calibrate = Monitor::warm_up - held_windows_.size();
  status.smallest_flood = not_a_number;
  if (monitor_) monitor_->report(status);
}

std::vector<const Frequent*> Stream::frequent_values(std::size_t column) {
  if (!monitor_) return {};
  const Monitor& monitor = *monitor_;
  count_held(monitor.layout());
  std::vector<const Frequent*> all = {&counter_.values()[column]};
  for (const Counts* counts : monitor.counts()) all.push_back(&counts->values[column]);
  return all;
}

bool Stream::fits(const Schema& schema) const {
  if (held_.columns.size() != schema.size() || !held_.weights.empty()) return false;
  if (!monitor_) {
    return held_.size() < most_held_values / schema.size() &&
           held_windows_.size() < most_held_windows &&
           std::ranges::is_sorted(held_windows_, {}, &HeldWindow::end) &&
           (held_windows_.empty() || held_windows_.back().end <= held_.size());
  }
  const Layout& layout = monitor_->layout();
  return layout.rulers().size() == schema.size() && counter_.fits(layout) &&
         sample_.width() == schema.size() && held_.size() < block_rows;
}

}  // namespace densketch::change
