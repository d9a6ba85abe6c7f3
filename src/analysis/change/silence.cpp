#include "analysis/change/silence.h"

#include <algorithm>
#include <utility>

#include "analysis/change/wording.h"

namespace densketch::change {
namespace {

/// A silence is this many times the longest recent pause.
constexpr double pause_ratio = 4;
/// It also lasts five seconds, or three windows of time if that is less, and at least one second.
constexpr Interval least_seconds{1, 5};
constexpr double least_windows = 3;
/// What is left of the longest pause after each later one.
constexpr double pause_memory = 0.999;

}  // namespace

double Silence::limit(const ChangeOptions& options) const {
  if (options.silence > 0) return options.silence;
  const double windows = options.window.is_time ? least_windows * options.window.amount : infinity;
  return std::max(std::clamp(windows, least_seconds.low, least_seconds.high),
                  pause_ratio * usual_pause_);
}

void Silence::idle(double seconds, bool may_raise, Setting& setting) {
  pause_ = seconds;
  if (is_raised() || !may_raise || seconds < limit(setting.options)) return;
  alarm_ = ++setting.alarms;
  setting.raise(EventKind::silence, "no rows for " + roughly(seconds) + " s").alarm = alarm_;
}

bool Silence::resume(Setting& setting) {
  // One outage must not hide the next, so it only doubles the limit.
  const double pause = std::min(std::exchange(pause_, 0),
                                is_raised() ? 2 * limit(setting.options) / pause_ratio : infinity);
  if (pause > 0) usual_pause_ = std::max(pause, pause_memory * usual_pause_);
  if (!is_raised()) return false;
  const std::string text = "alarm " + std::to_string(alarm_) + " is over: rows are coming again";
  setting.raise(EventKind::end, text).alarm = std::exchange(alarm_, 0);
  return true;
}

}  // namespace densketch::change
