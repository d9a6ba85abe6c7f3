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
    held_.append(slice(rows, 0, held));
    if (held < room) return;
  }
  const Batch rest = slice(rows, held, rows.rows - held);
  counter_.add(place(setting).layout(), rest);
  sample_.add(rest);
}

double Stream::close(Pace pace, Setting& setting) {
  if (!monitor_) {
    held_windows_.push_back({held_.size(), pace});
    if (held_windows_.size() == most_held_windows) place(setting);
    return not_a_number;
  }
  Monitor& monitor = *monitor_;
  Window window{counter_.take(monitor.layout()), sample_.rows()};
  window.counts.pace = pace;
  start_sample(setting);
  return monitor.check(std::move(window), setting);
}

void Stream::arm(double worth, Setting& setting) {
  if (!monitor_ && held_.size() == 0) throw Error("the reference has no rows");
  Monitor& monitor = place(setting);
  Counts open = counter_.take(monitor.layout());
  open.merge(Counts(monitor.layout()), worth);
  monitor.arm(open);
  start_sample(setting);
}

Monitor& Stream::place(Setting& setting) {
  if (monitor_) return *monitor_;
  const Rows rows = std::exchange(held_, Rows(setting.schema.size()));
  const Batch all = rows.batch();
  Monitor& monitor =
      monitor_.emplace(Layout({&all, 1}, setting.schema, setting.options.scrutiny.max_pairs));
  counter_ = Counter(monitor.layout());
  start_sample(setting);
  std::size_t first = 0;
  for (const auto& [end, pace] : std::exchange(held_windows_, {})) {
    add(slice(all, first, end - first), setting);
    close(pace, setting);
    first = end;
  }
  add(slice(all, first, all.rows - first), setting);
  return monitor;
}

void Stream::start_sample(const Setting& setting) {
  sample_ = RowSample(setting.schema.size(), sampled_rows, setting.options.seed + windows_++);
}

void Stream::report(ChangeStatus& status) const {
  status.windows_to_calibrate = Monitor::warm_up - held_windows_.size();
  status.smallest_flood = not_a_number;
  if (monitor_) monitor_->report(status);
}

std::vector<const Frequent*> Stream::frequent_values(std::size_t column) const {
  if (!monitor_) return {};
  std::vector<const Frequent*> all = {&counter_.values()[column]};
  for (const Counts* counts : monitor_->counts()) all.push_back(&counts->values[column]);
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
         sample_.width() == schema.size();
}

}  // namespace densketch::change
