#pragma once

#include <cstddef>
#include <cstdint>

#include "summary/block.h"
#include "summary/pool.h"

namespace densketch::change {

/// A uniform sample of unweighted rows, which does not depend on how they are cut into batches.
class RowSample {
 public:
  RowSample() = default;
  RowSample(std::size_t width, std::size_t capacity, std::uint64_t seed)
      : pool_(width, capacity, seed) {}

  void add(const Batch& rows) {
    if (rows.rows > 0) pool_.offer(rows, {}, real(seen() + rows.rows));
  }
  Rows rows() const { return pool_.tightened().rows(); }
  std::uint64_t seen() const { return pool_.offered(); }
  std::size_t width() const { return pool_.rows().columns.size(); }

  template <class Archive>
  void fields(Archive& archive) {
    archive(pool_);
  }

 private:
  Pool pool_;
};

/// Makes a gap of each value that is not finite or is out of bounds. Returns whether any is left.
inline bool blank_unusable(Rows& rows, std::span<const ColumnSpec> columns) {
  bool any = false;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    const Interval usable = usable_values(columns[j]);
    for (double& value : rows.columns[j]) {
      if (!usable.contains(value)) value = not_a_number;
      any = any || usable.contains(value);
    }
  }
  return any;
}

}  // namespace densketch::change
