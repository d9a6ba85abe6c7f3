#pragma once

#include <cstddef>
#include <cstdint>

namespace densketch {

/// What an estimator needs of a summary, beside the grid of each column.
struct Needs {
  bool joint_grid = false;
  /// If the estimator is fitted to the pool, the rows that it can use. They get whatever memory the
  /// other summaries leave.
  std::size_t pool_rows = 0;
  /// Whether weights fade, so that the pool may hold many rows that no longer matter.
  bool fades = false;

  bool operator==(const Needs&) const = default;
};

/// How many of the `wanted` rows a pool can hold in `memory`. Throws if that is too few to use.
std::size_t pool_rows_within(std::size_t memory, std::size_t columns, std::size_t wanted);

/// How the memory budget is shared among the summaries.
struct Budget {
  /// Throws if `memory` is too little for a useful sketch.
  Budget(std::size_t memory, std::size_t columns, Needs needs);

  /// The nodes along each dimension of the joint grid, which grows with the rows seen.
  std::size_t joint_nodes(std::uint64_t rows) const;

  std::size_t columns;
  std::size_t pool_rows = 0;
  std::size_t pending_rows = 0;
  std::size_t marginal_nodes = 0;
  /// The most slots for atoms, and the most nodes, along a dimension of the joint grid.
  std::size_t joint_slots = 0;
  std::size_t most_joint_nodes = 0;
};

}  // namespace densketch
