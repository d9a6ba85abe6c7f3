#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/numbers.h"
#include "densketch/batch.h"
#include "densketch/options.h"

namespace densketch {

inline constexpr double max_weight = 1e100;

/// Exact facts about the values of one column that were used.
struct ColumnTally {
  std::uint64_t present = 0;
  std::uint64_t out_of_bounds = 0;
  double min = infinity;
  double max = -infinity;
  double weight = 0;
  double mean = 0;
  /// Every value is a whole number.
  bool whole = true;

  void merge(const ColumnTally& other);

  template <class Archive>
  void fields(Archive& archive) {
    archive(present, out_of_bounds, min, max, weight, mean, whole);
    archive.require(present == 0 || (min <= max && weight >= 0));
  }
};

/// Where every row went.
struct Tally {
  std::uint64_t seen = 0;
  /// Rows with a positive weight and any usable value.
  std::uint64_t used = 0;
  /// Rows whose weight is zero or missing.
  std::uint64_t weightless = 0;
  std::vector<ColumnTally> columns = {};

  void merge(const Tally& other);
  void scale(double factor) {
    for (ColumnTally& column : columns) column.weight *= factor;
  }

  template <class Archive>
  void fields(Archive& archive) {
    archive(seen, used, weightless, columns);
  }
};

/// Counts a batch, in parallel. Throws if a weight is negative or above `max_weight`.
Tally tally_of(const Batch& rows, std::span<const ColumnSpec> columns);

}  // namespace densketch
