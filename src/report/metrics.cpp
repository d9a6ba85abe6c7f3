#include "report/metrics.h"

#include <fmt/format.h>

#include <cmath>

#include "base/numbers.h"

namespace densketch::report {
namespace {

std::string heading(std::string_view name, std::string_view help) {
  return fmt::format("# HELP densketch_{0} {1}\n# TYPE densketch_{0} {2}\n", name, help,
                     name.ends_with("_total") ? "counter" : "gauge");
}

std::string metric(std::string_view name, std::string_view help, double value) {
  const std::string number = std::isnan(value)   ? "NaN"
                             : std::isinf(value) ? "+Inf"
                                                 : fmt::format("{}", value);
  return heading(name, help) + fmt::format("densketch_{} {}\n", name, number);
}

}  // namespace

std::string metrics_of(const Board::News& news) {
  const ChangeStatus& status = news.status;
  std::string text =
      metric("rows_total", "Rows seen.", real(status.rows)) +
      metric("checks_total", "Windows checked.", real(status.checks)) +
      metric("alarms_total", "Alarms raised.", real(status.alarms)) +
      metric("armed", "1 once the warm-up is over.", status.is_armed ? 1 : 0) +
      metric("alarm_open", "1 until an alarm ends or settles.", status.is_alarmed ? 1 : 0) +
      metric("change_score", "The last window's score.",
             news.checks.empty() ? not_a_number : news.checks.back().score) +
      metric("change_threshold", "The score that raises an alarm.", status.threshold) +
      metric("smallest_flood_ratio", "The least share of rows at one value that would be noticed.",
             status.smallest_flood) +
      heading("events_total", "Events since this process started, by kind.");
  // Every kind is there from the start, or Prometheus would not see the first one as an increase.
  for (int i = 0; i <= static_cast<int>(EventKind::anomaly); ++i) {
    const auto kind = static_cast<EventKind>(i);
    text += fmt::format("densketch_events_total{{kind=\"{}\"}} {}\n", name_of(kind),
                        news.counts.contains(kind) ? news.counts.at(kind) : 0);
  }
  return text;
}

}  // namespace densketch::report
