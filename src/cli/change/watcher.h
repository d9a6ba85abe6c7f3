#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/change/checkpoint.h"
#include "cli/change/findings_output.h"
#include "cli/change/mixed_table.h"
#include "cli/change/scrutiny_options.h"
#include "densketch/change.h"

namespace densketch::cli {

struct WatchSettings {
  std::vector<std::string> inputs;
  input::Request request = {.time = ""};
  std::optional<std::string> state;
  std::optional<std::string> reference;
  bool json = false;

  /// What is not given is as the state or the reference has it, or else the default.
  std::optional<Stretch> window;
  std::optional<Stretch> arl;
  std::optional<double> flag_below;
  std::optional<double> silence;
  ScrutinyOptions scrutiny;
  std::uint64_t seed = 0;

  ChangeOptions over(ChangeOptions saved) const;
};

/// The work of `watch`: it feeds a detector, prints its events, and keeps its checkpoints.
class Watcher {
 public:
  /// Sees each batch, once its events are printed. While a feed is silent, the batches are empty.
  using Observer = std::function<void(const Batch&, std::span<const Event>)>;

  /// Reads the state or the reference, and then waits for the input's first rows.
  explicit Watcher(const WatchSettings& settings);

  /// Until the input ends, or SIGINT or SIGTERM comes.
  void run(const Observer& observe = {});

  /// Its `checks` are those of the observer's batch.
  const ChangeDetector& detector() const { return detector_; }
  FindingsStyle style() const;

 private:
  /// What there is to start from: at most one of the two.
  struct Start {
    std::optional<ChangeDetector> detector;
    std::optional<Sketch> sketch;
  };

  static Start start_of(const WatchSettings& settings);
  Watcher(const WatchSettings& settings, Start start);
  MixedTable open(const Start& start) const;
  void tell_totals() const;

  const WatchSettings& settings_;
  std::optional<Checkpoints> checkpoints_;
  Bookmark bookmark_;
  MixedTable table_;
  ChangeDetector detector_;
};

}  // namespace densketch::cli
