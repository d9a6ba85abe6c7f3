#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "summary/block.h"
#include "summary/pool.h"

namespace densketch::change {

/// A uniform sample of unweighted rows, which does not depend on how they are cut into batches.
class RowSample {
 public:
  RowSample() = default;
  RowSample(std::size_t width, std::size_t capacity, std::uint64_t seed)
      : capacity_(capacity), first_(width), pool_(width, capacity, seed) {}

  void add(const Batch& rows) {
    if (seen() + rows.rows <= capacity_) return first_.append(rows);
    if (first_.size() > 0) offer(std::exchange(first_, Rows(width())).batch());
    offer(rows);
  }
  Rows rows() const& { return pool_.offered() > 0 ? pool_.tightened().rows() : first_; }
  Rows rows() && { return pool_.offered() > 0 ? rows() : std::move(first_); }
  std::uint64_t seen() const { return first_.size() + pool_.offered(); }
  std::size_t width() const { return first_.columns.size(); }

  template <class Archive>
  void fields(Archive& archive) {
    archive(capacity_, first_, pool_);
    archive.require(pool_.rows().columns.size() == width() && first_.weights.empty());
  }

 private:
  void offer(const Batch& rows) {
    if (rows.rows > 0) pool_.offer(rows, {}, real(pool_.offered() + rows.rows));
  }

  std::size_t capacity_ = 0;
  /// While all the rows fit, none needs a key.
  Rows first_;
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
