#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "summary/block.h"
#include "summary/frame.h"

namespace densketch::change {

/// Cells along a column, and for the hashes of exact values.
inline constexpr std::size_t column_levels = 8;
inline constexpr std::size_t hash_levels = 10;
inline constexpr std::size_t column_cells = std::size_t{1} << column_levels;
/// Bands along each side of a pair's grid: for few rows at a time, and for many.
inline constexpr std::size_t few_bands = 32;
inline constexpr std::size_t most_bands = 64;

using Cell = std::int16_t;

/// Deals the values of one column to its cells. Unlike a sketch's frame it neither dithers nor
/// shares a row between cells, so that counts are binomial and the bounds of a box are exact.
///
/// Numbers lie along an `Axis`, whose end cells take all that is beyond them. A pair's grid joins
/// the cells into bands, which are narrow where rows are many. A frequent text has a cell and a
/// band of its own, and the rest are hashed to the cells from `first_rare` on.
class Ruler {
 public:
  /// The cell of a missing value.
  static constexpr Cell none = column_cells;
  static constexpr std::size_t first_rare = column_cells / 4 * 3;

  Ruler() = default;
  /// `margin` is the least room beside the sample, as a share of its extent.
  Ruler(std::vector<double> sample, Interval usable, bool is_text, std::size_t bands,
        double margin);

  /// The cells of one column of a block, and of any number of values.
  void deal(const double* values, std::size_t count, Cell* out) const;
  std::vector<Cell> deal(std::span<const double> values) const;

  std::size_t bands() const { return static_cast<std::size_t>(band_of(none)); }
  /// That of `none` is one past the last.
  Cell band_of(Cell cell) const { return bands_[static_cast<std::size_t>(cell)]; }
  std::size_t first_cell_of(std::size_t band) const;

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
    archive(frame_, is_text_, has_repeats_, step_, anchor_, keys_, bands_, crowding_, overflow_);
    archive.require(frame_.rank() == 1 && dimension().column == 0);
    archive.require(dimension().axis.nodes == column_cells && dimension().ties == Ties());
    archive.require(has_sound_bands() && keys_.size() * (column_cells / bands()) <= first_rare);
  }

 private:
  const Dimension& dimension() const { return frame_.dimensions[0]; }
  std::size_t cell_of_text(double key) const;
  bool has_sound_bands() const;
  /// The shares in the fullest few cells, and in the end cells or the rare ones.
  std::pair<double, double> strain(const float* counts) const;

  Frame frame_;
  bool is_text_ = false;
  bool has_repeats_ = false;
  double step_ = 0;
  /// A value on the lattice of steps.
  double anchor_ = 0;
  /// The keys of the frequent texts, in order.
  std::vector<double> keys_;
  /// The band of each cell, and of `none`.
  std::vector<Cell> bands_;
  /// The strain of the sample.
  double crowding_ = 0;
  double overflow_ = 0;
};

}  // namespace densketch::change
