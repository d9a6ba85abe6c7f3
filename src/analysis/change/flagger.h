#pragma once

#include <cstdint>
#include <optional>

#include "analysis/anomaly/model.h"
#include "analysis/change/monitor.h"
#include "analysis/change/sample.h"

namespace densketch::change {

/// Flags single strange rows by their numbers. Each is scored by a model of earlier rows alone,
/// which is rebuilt at fixed row counts.
class Flagger {
 public:
  /// `setting.row` is the number of rows before these.
  void add(const Batch& rows, Setting& setting);
  /// Learns from the rows so far, without waiting for the next count.
  void rebuild(const Setting& setting);
  /// Starts a new sample, since the earlier rows no longer show what is normal.
  void forget() { sample_.reset(); }
  bool fits(const Schema& schema) const;

  template <class Archive>
  void fields(Archive& archive) {
    archive(sample_, model_);
  }

 private:
  void flag(const Batch& rows, std::size_t first, std::size_t count, Setting& setting) const;

  std::optional<RowSample> sample_;
  std::optional<AnomalyModel> model_;
};

}  // namespace densketch::change
