#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/buffer.h"
#include "summary/block.h"
#include "summary/series/basis.h"

namespace densketch {

/// The support^rank functions of a basis that are not zero at a point, and room to work them out.
/// Their entries form runs along the last column, each of which is added or read as a vector.
/// A thread needs a stencil of its own.
struct Stencil {
  explicit Stencil(const Basis& basis);

  const Basis& basis;
  const Wavelet& wavelet;
  std::size_t extent;
  /// Where each run starts, from the first. The earlier columns vary fastest here.
  std::vector<std::uint32_t> offsets = {0};
  /// For each run, the product of the functions of every column but the last.
  Buffer<double> factors;
  /// For each row of a block, its first entry and, by column, its table step within its cell.
  BlockArray<double> entries{};
  std::vector<BlockArray<double>> steps;
};

/// Adds to `sums` each function's value at each row, times the row's weight. Rows outside the box
/// must have weight zero. `sums` has the basis's padded size.
void add_rows(Stencil& stencil, const Block& block, const double* weights, double* sums);

/// The converse: at each row, the sum of the functions times their `coefficients`. A row outside
/// the box is moved to its edge.
void sum_series(Stencil& stencil, const Block& block, const double* coefficients, double* out);

}  // namespace densketch
