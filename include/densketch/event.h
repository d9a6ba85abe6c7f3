#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "densketch/finding.h"

// What a `ChangeDetector` has to say.

namespace densketch {

enum class EventKind : std::uint8_t {
  /// The alarms: the distribution, the share of missing values or the row rate jumped, or the
  /// rows stopped.
  change,
  missing,
  rate,
  silence,
  /// What became of an alarm: it has lasted, and is the new normal; or all is as it was before.
  settled,
  end,
  /// The notices: a slow change; a stream so erratic that only a large change could be seen.
  drift,
  dull,
  /// One strange row.
  anomaly,
};

std::string_view name_of(EventKind kind);

struct Event {
  EventKind kind = EventKind::change;
  /// The rows seen when it was raised, and the stream's time then.
  std::uint64_t row = 0;
  std::optional<double> time = {};
  /// Alarms are numbered from 1, and `settled` and `end` have their alarm's number. Otherwise 0.
  std::uint64_t alarm = 0;
  /// Raised before the detector had learnt how erratic the stream is.
  bool provisional = false;
  std::vector<std::size_t> columns = {};
  /// The strongest first.
  std::vector<Finding> findings = {};
  /// Of an `anomaly`.
  std::optional<double> tail_probability = {};
  /// One line for people. Names and values are as given.
  std::string text = {};
};

/// The verdict on one window. An alarm needs a score above the threshold.
struct Check {
  std::uint64_t row = 0;
  std::optional<double> time = {};
  /// NaN during the warm-up.
  double score = 0;
  double threshold = 1;
};

struct ChangeStatus {
  std::uint64_t rows = 0;
  std::uint64_t checks = 0;
  std::uint64_t alarms = 0;
  /// The windows to come before alarms are raised, or are no longer provisional.
  std::uint64_t windows_to_calibrate = 0;
  bool is_armed = false;
  /// Whether an alarm has yet to end or settle.
  bool is_alarmed = false;
  /// It starts at 1, and rises while alarms come more often than `arl` allows.
  double threshold = 1;
  /// About the smallest share of the rows that would be noticed if it gathered at one value of a
  /// column. NaN during the warm-up.
  double smallest_flood = 0;
};

}  // namespace densketch
