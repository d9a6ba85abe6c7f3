#pragma once

#include <cstddef>

#include "analysis/anomaly/clusters.h"
#include "analysis/anomaly/column.h"
#include "summary/block.h"

// Each takes up to a block of rows, padded as a `Block` is. Floats are aligned as a `Buffer` is.

namespace densketch::anomaly {

/// Floats from one column or cluster to the next. A power of two would put a row in one cache set.
inline constexpr std::size_t lane_stride = block_rows + max_lanes;

/// What each row's values add up to, column by column.
struct ColumnSums {
  BlockArray<float> rarity;
  /// How far past the fences the compressed values are.
  BlockArray<float> excess;
  BlockArray<float> gaps;
};

/// Takes x to t. A gap stays NaN.
void compress(const ColumnModel& column, const double* x, std::size_t count, float* t);

/// Takes t to z in place, with 0 for a gap, and adds to the sums.
void standardise(const ColumnModel& column, std::size_t count, float* values, ColumnSums& sums);

/// Each row's squared Mahalanobis distance from a cluster. `z` has a lane for each column, and
/// `squares` is a whole lane too.
void measure(const Cluster& cluster, const float* z, std::size_t count, float* squares);

/// Splits that distance among the columns, and adds each part, times the row's share, to a lane of
/// `parts`. A part is negative where its column makes the others less surprising.
void add_parts(const Cluster& cluster, const float* z, const float* shares, std::size_t count,
               float* parts);

/// -log(sum(exp(-cost))), over the first `terms` lanes of `costs`.
void soft_minimum(const float* costs, std::size_t terms, std::size_t count, float* out);

}  // namespace densketch::anomaly
