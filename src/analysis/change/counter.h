#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "analysis/change/counts.h"

namespace densketch::change {

/// Counts rows as they come. The result does not depend on how they are cut into batches.
class Counter {
 public:
  /// Its cells would overflow beyond this.
  static constexpr std::uint64_t max_rows = 2'000'000'000;

  Counter() = default;
  explicit Counter(const Layout& layout);

  /// The batch has keys in place of texts.
  void add(const Layout& layout, const Batch& rows);
  /// Hands over the counts, and starts again.
  Counts take(const Layout& layout);

  std::span<const Frequent> values() const { return values_; }
  bool fits(const Layout& layout) const;

  template <class Archive>
  void fields(Archive& archive) {
    archive(rows_, cells_, values_);
  }

 private:
  void add_to(const Layout& layout, std::size_t panel, const Batch& rows);
  void add_pairs(const Panel& panel, std::size_t count, std::uint32_t* cells) const;
  /// Calls `visit(value)` for the usable values of a column, in one row of every `stride`.
  template <class Visit>
  void for_values(const Batch& rows, std::size_t column, std::size_t stride, Visit visit) const;

  std::uint64_t rows_ = 0;
  /// Each panel's cells, and then one for its rows with a value missing.
  std::vector<std::uint32_t> cells_;
  std::vector<Frequent> values_;
  /// Scratch: the cell and the band of each row of a batch, column after column.
  Buffer<Cell> dealt_;
  Buffer<Cell> banded_;
};

Counts count(const Layout& layout, const Rows& rows);

/// Each row's cell in the panel of whole rows; one past the last if a value is missing.
std::vector<Cell> cells_of_rows(const Layout& layout, const Batch& rows);

}  // namespace densketch::change
