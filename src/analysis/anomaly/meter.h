#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "analysis/anomaly/kernels.h"
#include "analysis/anomaly/yardstick.h"

namespace densketch::anomaly {

/// Reads blocks of rows against a yardstick. Each thread needs its own.
class Meter {
 public:
  /// The rows of a block that have the same gaps, or none.
  struct Group {
    const Gaps* gaps;
    std::span<const std::size_t> rows;
  };

  explicit Meter(const Yardstick& yardstick);

  /// Rows that were fitted lie too near their clusters. Given their shares, which start at `first`,
  /// each is read as if it had been left out.
  void read(const Block& block, const Shares& shares = {}, std::size_t first = 0);
  /// Reads the block, and writes each column's part in each reading, row after row.
  void split(const Block& block, double* parts);

  /// These are of the last block read.
  const std::vector<Group>& groups() const { return groups_; }
  const float* readings() const { return readings_.data(); }
  const float* rarities() const { return sums_.rarity.data(); }
  const float* costs() const { return total_costs_.data(); }

 private:
  void group_rows(const Block& block);
  void cost_rows(std::size_t count, const Shares& shares, std::size_t first);
  void add_up(const Group& group);
  /// Each column's part in the cost under each row's nearest cluster, in lanes.
  Buffer<float> split_costs(std::size_t count);

  ColumnSums sums_{};
  BlockArray<float> total_costs_{};
  BlockArray<float> readings_{};
  const Yardstick& yardstick_;
  /// A lane for each column, and one for each cluster.
  Buffer<float> z_;
  Buffer<float> costs_;
  /// Each row's gaps, and the rows in an order that brings equal ones together.
  std::vector<Gaps> gaps_;
  std::vector<std::size_t> order_;
  std::vector<Group> groups_;
  std::vector<double> scratch_;
};

}  // namespace densketch::anomaly
