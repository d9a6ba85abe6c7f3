#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "densketch/sketch.h"
#include "estimate/model.h"
#include "summary/history/history.h"

namespace densketch {

class AnomalyModel;

struct Sketch::State {
  /// Checks the arguments, and settles the defaults of a series.
  State(std::vector<ColumnSpec> specs, const Options& chosen, bool is_frozen = false);

  /// Throws if it is frozen, and so cannot be put through `action`.
  History& live(std::string_view action);
  const History& live(std::string_view action) const;

  /// What counts now, with its pool; null for a frozen sketch or a series. It may be made in
  /// `spare`.
  const Summary* pooled_summary(std::optional<Synopsis>& spare) const;

  /// Each is built on first use, and kept until the next update.
  std::shared_ptr<const Model> fitted() const;
  std::shared_ptr<const AnomalyModel> anomalies() const;

  std::vector<ColumnSpec> columns;
  Options options;
  /// Of every row that has come, forgotten or not.
  Tally tally;
  /// A frozen sketch has none.
  std::optional<History> history;

  /// For a frozen sketch: the largest share by which it missed the rows that it had.
  double misfit = 0;

  mutable std::shared_ptr<const Model> model;
  mutable std::shared_ptr<const AnomalyModel> anomaly_model;
  /// Guards those two among const calls. A copy has a lock of its own.
  struct Lock : std::recursive_mutex {
    Lock() = default;
    Lock(const Lock& /*other*/) : std::recursive_mutex() {}
  } mutable lock;
};

}  // namespace densketch
