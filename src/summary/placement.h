#pragma once

#include <span>
#include <vector>

#include "summary/budget.h"
#include "summary/frame.h"
#include "summary/rows.h"
#include "summary/tally.h"

namespace densketch {

/// What frames are chosen from: exact facts about all rows, and a sample of them.
struct Evidence {
  std::span<const ColumnSpec> columns;
  const Tally& tally;
  const Rows& sample;
  const Budget& budget;
};

/// Where a column's values lie once they are spread over their rounding step.
Interval range_of(const ColumnTally& column, double step);

/// The usable ones among a column's values.
std::vector<double> sorted_values(std::vector<double> values, const ColumnSpec& column);

/// The places of the rows that have a usable value in every dimension.
std::vector<std::size_t> complete_rows(const Rows& sample, std::span<const Dimension> dimensions);

/// A fine frame for one column, which covers every value seen. It takes the sample's
/// `sorted_values`. `current` may be null.
Frame place_marginal(const Evidence& evidence, std::size_t column, std::vector<double> sorted,
                     const Frame* current);

/// A frame for all columns together. It is coarse, so it spends no cells on far outliers.
Frame place_joint(const Evidence& evidence, std::span<const Frame> marginals, const Frame* current);

/// The rows of the sample that a frame serves worst: those in a marginal's fullest cell, or beyond
/// the ends of a joint frame. When this jumps, the stream has changed under the frame.
double strain(Frame frame, const Rows& sample);

}  // namespace densketch
