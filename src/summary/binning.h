#pragma once

#include <array>
#include <cstdint>

#include "summary/block.h"
#include "summary/frame.h"

namespace densketch {

/// Where a block's rows fall in a frame.
struct Located {
  /// Along each dimension. A value beyond the axis goes to its end, and an atom to its slot.
  std::array<BlockArray<float>, max_wavelet_columns> positions;
  /// Zero for a row that lacks a usable value in any of the frame's columns.
  BlockArray<double> weights;
  double weight;
  double squared_weights;
};

/// `first_row` is the block's place in the stream, which decides its dither.
void locate(const Frame& frame, const Block& block, std::uint64_t first_row, Located& out);

/// Linear binning: shares each row's weight among the corners of the cell that holds it.
/// `sums` is padded by the frame's diagonal.
void scatter(const Frame& frame, const Located& rows, std::size_t count, double* sums);

}  // namespace densketch
