#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "analysis/anomaly/references.h"
#include "analysis/anomaly/yardstick.h"
#include "summary/rows.h"

namespace densketch {

/// Says how strange rows are. It never changes, and is saved without the rows that it learnt from.
class AnomalyModel {
 public:
  /// More rows than this add little, so only so many are used.
  static constexpr std::size_t most_rows = 8192;

  AnomalyModel() = default;
  /// Learns from a random sample of the stream, of which some row must have a value. Weights must
  /// be positive, and each value finite or NaN.
  AnomalyModel(const Rows& sample, std::uint64_t seed);

  std::size_t width() const { return yardstick_.width(); }

  /// For each row, -log10 of the chance that an ordinary row with the same gaps is as strange.
  /// Both answers are NaN for a row with no value.
  void score(const Batch& rows, double* out) const;
  /// Each column's share in each row's strangeness, row after row.
  void blame(const Batch& rows, double* out) const;

  template <class Archive>
  void fields(Archive& archive) {
    archive(yardstick_, references_);
    archive.require(!references_.empty());
  }

 private:
  anomaly::Yardstick yardstick_;
  std::vector<anomaly::Reference> references_;
};

}  // namespace densketch
