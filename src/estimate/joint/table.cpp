#include "estimate/joint/table.h"

#include <algorithm>
#include <array>

#include "base/threads.h"
#include "estimate/filter.h"
#include "estimate/smooth.h"

namespace densketch {
namespace {

/// The table starts near its targets, so few sweeps are needed.
constexpr int raking_sweeps = 2;
/// Cells added to a block's width. It gives the smallest lattices one more level, which they need.
constexpr double extra_extent = 16;
/// The rows that are shared among the blocks which hold none.
constexpr double unseen_rows = 0.5;

/// The entries of one block.
struct Slice {
  std::size_t first = 0;
  /// Of the dimensions along which it takes the nodes.
  std::vector<std::size_t> shape;
  std::vector<std::size_t> strides;

  /// Blocks are numbered with one digit a dimension: 0 for the nodes, or 1 + the slot.
  Slice(const Frame& frame, std::size_t number) {
    for (std::size_t j = 0; j < frame.rank(); ++j) {
      const Dimension& dimension = frame.dimensions[j];
      const std::size_t digit = number % (dimension.ties.atoms.size() + 1);
      number /= dimension.ties.atoms.size() + 1;
      if (digit > 0) {
        first += (dimension.axis.nodes + digit - 1) * frame.stride(j);
        continue;
      }
      shape.push_back(dimension.axis.nodes);
      strides.push_back(frame.stride(j));
    }
  }

  /// Calls `visit(entry of the table, entry of the block)`.
  template <class Visit>
  void for_each(std::size_t size, Visit visit) const {
    const std::size_t length = shape.empty() ? 1 : shape.back();
    const std::size_t step = shape.empty() ? 1 : strides.back();
    for (std::size_t line = 0; line * length < size; ++line) {
      std::size_t entry = first;
      for (std::size_t j = shape.size(), rest = line; j-- > 1; rest /= shape[j - 1]) {
        entry += rest % shape[j - 1] * strides[j - 1];
      }
      for (std::size_t i = 0; i < length; ++i) visit(entry + i * step, line * length + i);
    }
  }
};

Field smooth_block(const Field& counts, double rows_if_empty) {
  const double rows = totals_of(counts.values).sum;
  if (rows == 0 || counts.rank() == 0) {
    Field flat(counts.shape);
    const double total = rows > 0 ? rows : rows_if_empty;
    std::ranges::fill(flat.values, static_cast<float>(total / real(flat.size())));
    return flat;
  }
  Field block = smooth(counts, real(std::ranges::max(counts.shape)) + extra_extent);
  const auto factor = static_cast<float>(rows / totals_of(block.values).sum);
  generate(block.values,
           [=, values = block.values.data()](std::size_t i) { return factor * values[i]; });
  return block;
}

}  // namespace

Field counts_of(const Grid& grid, double copies) {
  Field counts(grid.frame().shape());
  const std::span<const double> sums = grid.sums();
  const double rows_per_weight = grid.rows_per_weight() / copies;
  generate(counts.values,
           [=](std::size_t i) { return static_cast<float>(sums[i] * rows_per_weight); });
  return counts;
}

Field smooth_blocks(const Field& counts, const Frame& frame) {
  std::size_t blocks = 1;
  for (const Dimension& along : frame.dimensions) blocks *= along.ties.atoms.size() + 1;
  if (blocks == 1) return smooth_block(counts, unseen_rows);

  Field table(counts.shape);
  for_each_task(blocks, [&](std::size_t number) {
    const Slice slice(frame, number);
    Field block(slice.shape);
    slice.for_each(block.size(), [&](std::size_t entry, std::size_t i) {
      block.values[i] = counts.values[entry];
    });
    block = smooth_block(block, unseen_rows / real(blocks));
    slice.for_each(block.size(), [&](std::size_t entry, std::size_t i) {
      table.values[entry] = block.values[i];
    });
  });
  return table;
}

void rake(Field& table, std::span<const std::vector<double>> targets) {
  for (int sweep = 0; sweep < raking_sweeps; ++sweep) {
    for (std::size_t j = 0; j < table.rank(); ++j) {
      std::vector<double> factors = table.projection(j);
      for (std::size_t i = 0; i < factors.size(); ++i) factors[i] = targets[j][i] / factors[i];
      table.scale_along(j, factors);
    }
  }
}

}  // namespace densketch
