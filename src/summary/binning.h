#pragma once

#include <array>
#include <cstdint>

#include "summary/block.h"
#include "summary/frame.h"

namespace densketch {

/// Along each dimension, where a block's rows fall. A value beyond the axis goes to its end, an
/// atom to its slot, and a missing value to 0.
using Positions = std::array<BlockArray<float>, max_wavelet_columns>;

/// `first_row` is the block's place in the stream, which decides its dither.
void locate(const Frame& frame, const Block& block, std::uint64_t first_row, Positions& out);

struct WeightSums {
  double weight = 0;
  double squares = 0;
};

/// Writes the rows' weights: zero for one that lacks a usable value in a column of the frame.
WeightSums weigh(const Frame& frame, const Block& block, BlockArray<double>& out);

/// Linear binning: shares each row's weight, or 1 if `weights` is null, among the corners of the
/// cell that holds it. `sums` is padded by the frame's diagonal.
void scatter(const Frame& frame, const Block& block, const Positions& positions,
             const double* weights, double* sums);

}  // namespace densketch
