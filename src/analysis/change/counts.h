#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "analysis/change/layout.h"
#include "base/buffer.h"
#include "summary/frequent.h"

namespace densketch::change {

/// The rows of a stretch of time. All is zero where there are no times.
struct Pace {
  double rows = 0;
  double seconds = 0;
  /// How far `seconds` may be out, because times are rounded.
  double error = 0;

  template <class Archive>
  void fields(Archive& archive) {
    archive(rows, seconds, error);
  }
};

/// What is known of some rows: a window, or a reference made of many. Counts add and fade.
struct Counts {
  Counts() = default;
  explicit Counts(const Layout& layout);

  /// Scales these counts by `kept`, and adds the other's, in one pass.
  void merge(const Counts& other, double kept = 1);
  /// Empties the panels that involve a column, whose cells have moved.
  void forget(const Layout& layout, std::size_t column);

  std::span<float> of(const Panel& panel) { return {&cells[panel.offset], panel.size()}; }
  std::span<const float> of(const Panel& panel) const {
    return {&cells[panel.offset], panel.size()};
  }
  double present(std::size_t column) const { return rows - missing[column]; }
  bool fits(const Layout& layout) const;

  template <class Archive>
  void fields(Archive& archive) {
    archive(rows, pace, cells, missing, values);
  }

  double rows = 0;
  Pace pace;
  Buffer<float> cells;
  /// One for each column.
  std::vector<double> missing;
  std::vector<Frequent> values;
};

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
  void add_to(const Layout& layout, std::size_t panel, std::size_t count);
  void add_values(const Layout& layout, std::size_t panel, const Batch& rows);

  std::uint64_t rows_ = 0;
  /// Each panel's cells, and then one for its rows with a value missing.
  std::vector<std::uint32_t> cells_;
  std::vector<Frequent> values_;
  /// Scratch: the cell of each row of a batch, column after column.
  Buffer<Cell> dealt_;
};

Counts count(const Layout& layout, const Rows& rows);

/// Rows [first, first + count) of a batch.
Batch slice(const Batch& rows, std::size_t first, std::size_t count);

}  // namespace densketch::change
