#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "densketch/finding.h"
#include "densketch/sketch.h"

namespace densketch {

/// A stretch of a stream: rows or checks, or else seconds of `Batch::times`.
struct Stretch {
  double amount = 0;
  bool is_time = false;

  bool operator==(const Stretch&) const = default;
};

struct ChangeOptions {
  /// One check follows each window.
  Stretch window = {1000};
  /// The mean stretch between false alarms.
  Stretch arl = {1000};
  Scrutiny scrutiny = {};
  /// A row whose tail probability is below this raises an `anomaly`. 0 scores no rows.
  double flag_below = 0;
  /// The seconds without a row that make a `silence`. 0 learns them from the feed's own pauses.
  double silence = 0;
  /// 0 uses every core.
  int threads = 0;
  std::uint64_t seed = 0;
};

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

/// Watches a stream, in fixed memory, for changes in its distribution.
///
/// Bad input throws `Error` and leaves the detector as it was. Events do not depend on how the rows
/// are cut into batches, nor on the threads.
class ChangeDetector {
 public:
  explicit ChangeDetector(Schema schema, const ChangeOptions& options = {});
  ChangeDetector(ChangeDetector&& other) noexcept;
  ChangeDetector& operator=(ChangeDetector&& other) noexcept;
  ~ChangeDetector();

  /// Returns the events that these rows raise. The rows may not have weights.
  std::vector<Event> update(const Batch& rows, std::span<const TextColumn> texts = {});
  /// Says that a live feed has given no row for so many seconds.
  std::vector<Event> idle(double seconds);

  /// Takes rows that are known to be good, and raises nothing. Call `restart` after the last.
  void learn(const Batch& rows, std::span<const TextColumn> texts = {});
  /// The same from a sketch of the same columns, for a detector that has seen no rows. It restarts.
  void learn(const Sketch& reference);
  /// Takes all so far as normal, ends any warm-up, and counts the rows of a new stream from 0.
  void restart();

  /// The checks that the last `update` made.
  std::span<const Check> checks() const;
  ChangeStatus status() const;
  const Schema& schema() const;
  const ChangeOptions& options() const;
  /// The window must stay as it is, and pairs that have been chosen do.
  void set_options(const ChangeOptions& options);

  /// Kept with the state, for a caller to note how far it has read.
  const std::string& bookmark() const;
  void set_bookmark(std::string bookmark);

  /// The whole state, which holds some real rows. `save` replaces the file atomically.
  std::string to_bytes() const;
  static ChangeDetector from_bytes(std::string_view bytes);
  /// Whether a .dsk file's bytes are those of a detector, and not of a sketch.
  static bool is_in(std::string_view bytes);
  void save(const std::filesystem::path& path) const;
  static ChangeDetector load(const std::filesystem::path& path);

 private:
  struct State;
  explicit ChangeDetector(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace densketch
