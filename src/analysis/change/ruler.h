#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "summary/block.h"
#include "summary/frame.h"

namespace densketch::change {

/// Cells along a column, along each side of a pair's grid, and for the hashes of exact values.
inline constexpr std::size_t column_levels = 8;
inline constexpr std::size_t pair_levels = 6;
inline constexpr std::size_t hash_levels = 10;
inline constexpr std::size_t column_cells = std::size_t{1} << column_levels;
inline constexpr std::size_t pair_cells = std::size_t{1} << pair_levels;
/// A side of a pair's cell spans this many of the column's.
inline constexpr std::size_t cells_per_pair_cell = column_cells / pair_cells;

using Cell = std::int16_t;

/// Deals the values of one column to its cells. Unlike a sketch's frame it neither dithers nor
/// shares a row between cells, so that counts are binomial and the bounds of a box are exact.
///
/// Numbers lie along an `Axis`, whose end cells take all that is beyond them. A frequent text has a
/// cell of its own, also in a pair's grid, and the rest are hashed to those from `first_rare` on.
class Ruler {
 public:
  /// The cell of a missing value.
  static constexpr Cell none = column_cells;
  static constexpr std::size_t first_rare = column_cells / 4 * 3;

  Ruler() = default;
  /// `margin` is the least room beside the sample, as a share of its extent.
  Ruler(std::vector<double> sample, Interval usable, bool is_text, double margin);

  /// The cells of one column of a block, and of any number of values.
  void deal(const double* values, std::size_t count, Cell* out) const;
  std::vector<Cell> deal(std::span<const double> values) const;

  /// Where a cell of numbers begins, or a fraction of one.
  double value(double position) const { return dimension().axis.value(position); }
  /// The same, but midway between two values if they are rounded.
  double boundary(std::size_t cell) const;
  /// The unit that values are rounded to, or 0.
  double step() const { return step_; }
  bool is_on_step(double value) const;
  Interval usable() const { return dimension().usable; }
  bool is_text() const { return is_text_; }
  bool has_repeats() const { return has_repeats_; }

  /// Whether so many rows are beyond the ends, or in one place, that changes among them would not
  /// show. `counts` has one for each cell.
  bool is_outgrown(const float* counts) const;
  bool operator==(const Ruler&) const = default;

  template <class Archive>
  void fields(Archive& archive) {
    archive(frame_, is_text_, has_repeats_, step_, anchor_, keys_, crowding_, overflow_);
    archive.require(frame_.rank() == 1 && dimension().column == 0);
    archive.require(dimension().axis.nodes == column_cells && dimension().ties == Ties());
    archive.require(keys_.size() * cells_per_pair_cell <= first_rare);
  }

 private:
  const Dimension& dimension() const { return frame_.dimensions[0]; }
  std::size_t cell_of_text(double key) const;
  /// The shares in the fullest of a pair's cells, and in the end cells or the rare ones.
  std::pair<double, double> strain(const float* counts) const;

  Frame frame_;
  bool is_text_ = false;
  bool has_repeats_ = false;
  double step_ = 0;
  /// A value on the lattice of steps.
  double anchor_ = 0;
  /// The keys of the frequent texts, in order.
  std::vector<double> keys_;
  /// The strain of the sample.
  double crowding_ = 0;
  double overflow_ = 0;
};

}  // namespace densketch::change
