#pragma once

#include <span>
#include <vector>

#include "estimate/field.h"
#include "summary/grid.h"

namespace densketch {

/// A grid's sums as counts of distinct rows, each of which appears `copies` times.
Field counts_of(const Grid& grid, double copies);

/// Smooths each block of a joint grid by itself. A block takes, along each dimension, either all
/// the nodes or one atom's slot, so an atom neither spreads nor hides its neighbours.
Field smooth_blocks(const Field& counts, const Frame& frame);

/// Scales the table along each dimension in turn until its projections match `targets`, leaving
/// the dependence between dimensions as it was (Deming and Stephan's raking).
void rake(Field& table, std::span<const std::vector<double>> targets);

}  // namespace densketch
