#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "summary/axis.h"
#include "summary/block.h"

namespace densketch {

// Kernels that evaluate cubic B-splines at a block of points. Arrays are padded as a `Block`'s are.

/// Each value's position on the axis, kept within `range`, and if asked the axis's slope there.
void place(const Axis& axis, const double* x, std::size_t count, Interval range, double* positions,
           double* slopes = nullptr);

/// Replaces positions on the axis by their values.
void take_values(const Axis& axis, double* positions, std::size_t count);

/// The coefficient of node i is `coefficients[i + 1]`.
void spline_at(const double* coefficients, const double* positions, std::size_t count, double* out);

/// For each point, four adjacent entries along one dimension and their weights.
struct Stencils {
  BlockArray<std::int32_t> first;
  alignas(64) std::array<float, 4 * block_rows> weights;
};

/// Positions must be at least 1.
void make_stencils(const double* positions, std::size_t count, Stencils& out);

/// The weighted sum of a table's entries under each point's stencils, one a dimension.
void contract(const float* table, std::span<const std::size_t> strides, const Stencils* stencils,
              std::size_t count, double* out);

/// Replaces values by their natural logarithms.
void take_logs(double* values, std::size_t count);

}  // namespace densketch
