#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "densketch/sketch.h"
#include "estimate/model.h"
#include "summary/series/summary.h"
#include "summary/summary.h"

namespace densketch {

struct Sketch::State {
  /// Checks the arguments, and settles an automatic method and the defaults of a series.
  State(std::vector<ColumnSpec> specs, const Options& chosen);

  bool is_frozen() const { return !summary && !series; }
  void check_live(std::string_view action) const;
  void freeze(std::shared_ptr<const Model> fitted);
  std::shared_ptr<const Model> fit() const;
  /// The summary with no rows waiting: itself, or a copy made in `spare`.
  const Summary& settled(std::optional<Summary>& spare) const;

  std::vector<ColumnSpec> columns;
  Options options;
  Tally tally;
  /// The method decides which of the two a live sketch has. A frozen one has neither.
  std::optional<Summary> summary;
  std::optional<SeriesSummary> series;
  /// Null until it is asked for, and after each update.
  std::shared_ptr<const Model> model;

  /// Guards `model` among const calls. A copy has a lock of its own.
  struct Lock : std::mutex {
    Lock() = default;
    Lock(const Lock& /*other*/) : std::mutex() {}
  } lock;
};

}  // namespace densketch
