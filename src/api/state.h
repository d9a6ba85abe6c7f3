#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "densketch/sketch.h"
#include "estimate/model.h"
#include "summary/summary.h"

namespace densketch {

struct Sketch::State {
  /// Checks the arguments, and settles an automatic method.
  State(std::vector<ColumnSpec> specs, const Options& chosen);

  /// Throws if the sketch is frozen.
  Summary& live_summary(std::string_view action);
  /// The summary with no rows waiting: itself, or a copy made in `spare`.
  const Summary& settled(std::optional<Summary>& spare) const;

  std::vector<ColumnSpec> columns;
  Options options;
  Tally tally;
  /// Absent in a frozen sketch.
  std::optional<Summary> summary;
  /// Null until it is asked for, and after each update.
  std::shared_ptr<const Model> model;

  /// Guards `model` among const calls. A copy has a lock of its own.
  struct Lock : std::mutex {
    Lock() = default;
    Lock(const Lock& /*other*/) : std::mutex() {}
  } lock;
};

}  // namespace densketch
