#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "densketch/batch.h"
#include "densketch/options.h"

namespace densketch {

/// Kernels take this many rows at a time, so that what passes between their stages stays in L1.
inline constexpr std::size_t block_rows = 512;
/// The most floats in a vector. A block's arrays are padded to a multiple, so loops need no tail.
inline constexpr std::size_t max_lanes = 16;

template <class T>
struct alignas(64) BlockArray : std::array<T, block_rows> {};

/// Larger magnitudes count as infinite. They are "no data" markers, and their sums would overflow.
inline constexpr double max_value = 1e200;

/// The values of a column that are used: finite, and within its bounds.
Interval usable_values(const ColumnSpec& column);

/// Up to `block_rows` rows as contiguous doubles. Missing values and the padding are NaN.
struct Block {
  std::size_t rows = 0;
  std::vector<const double*> columns;
  /// Null if every row has weight 1.
  const double* weights = nullptr;
  /// Where each column's next `block_rows` values lie, for a kernel to prefetch. Where fewer are
  /// left, it is the block's own first value, with no stride.
  std::vector<Column> upcoming;
};

/// Converts rows [first, first + count) of a column to doubles.
void convert(const Column& column, std::size_t first, std::size_t count, double* out);
void convert(const Column& column, std::span<const std::size_t> rows, double* out);
double value_at(const Column& column, std::size_t row);

/// Views rows [begin, end).
Batch slice_of(const Batch& rows, std::size_t begin, std::size_t end);

/// Cuts a batch into blocks. Contiguous doubles are viewed in place; the rest is converted.
class BlockReader {
 public:
  explicit BlockReader(const Batch& batch);

  /// Calls `visit(block, first_row)` for each block of rows [begin, end).
  template <class Visit>
  void for_each(std::size_t begin, std::size_t end, Visit visit) {
    for (std::size_t first = begin; first < end; first += block_rows) {
      visit(read(first, std::min(block_rows, end - first)), first);
    }
  }

 private:
  const Block& read(std::size_t first, std::size_t count);

  const Batch& batch_;
  bool has_long_rows_;
  Buffer<double> scratch_;
  Block block_;
};

}  // namespace densketch
