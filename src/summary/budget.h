#pragma once

#include <cstddef>
#include <cstdint>

namespace densketch {

/// How the memory budget is shared among the summaries.
struct Budget {
  /// Throws if `memory` is too little for a useful sketch.
  Budget(std::size_t memory, std::size_t columns, bool has_joint_grid);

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
