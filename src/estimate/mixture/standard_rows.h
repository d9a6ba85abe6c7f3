#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "base/random.h"
#include "densketch/batch.h"

namespace densketch {

/// EM takes this many rows at a time, so that their responsibilities stay in L1. It is not a power
/// of two, which would send a row's columns to one cache set.
inline constexpr std::size_t chunk_rows = 224;

/// Takes a column to standard units, in which its bulk has centre 0 and spread near 1.
struct Unit {
  /// Standard values stop here, so that a squared distance is always finite.
  static constexpr double farthest = 1e100;

  double centre = 0;
  double scale = 1;

  double standard(double x) const {
    return std::clamp((x - centre) * (1 / scale), -farthest, farthest);
  }
  double original(double standard) const { return centre + scale * standard; }

  template <class Archive>
  void fields(Archive& archive) {
    archive(centre, scale);
    archive.require(scale > 0);
  }
};

/// A covariance of two columns, in their standard units.
double standard_covariance(double covariance, Unit first, Unit second);

/// What a log density in standard units exceeds that in the original ones by.
double log_volume(std::span<const Unit> units);

/// Weighted rows in standard units, laid out for EM. A chunk is `chunk_rows` values of each column
/// in turn, and then of the weights. The last chunk is filled up with weight zero.
class StandardRows {
 public:
  /// Takes the rows of positive weight. There must be one, and their values must be finite.
  /// If `isotropic`, all columns have one scale, so that distances keep their meaning.
  explicit StandardRows(const Batch& rows, bool isotropic = false);

  /// `count` rows drawn by weight, one from each equal share of the total.
  StandardRows sample(std::size_t count, Random random) const;

  std::size_t size() const { return size_; }
  std::size_t width() const { return units_.size(); }
  const std::vector<Unit>& units() const { return units_; }
  /// How many rows' worth of evidence there is. Whole weights are counts of rows, and are left as
  /// they are. Others are scaled to sum to Kish's effective size.
  double total_weight() const { return total_weight_; }

  std::size_t chunks() const { return (size_ + chunk_rows - 1) / chunk_rows; }
  std::size_t rows_in(std::size_t chunk) const {
    return std::min(chunk_rows, size_ - chunk * chunk_rows);
  }
  const double* chunk(std::size_t index) const { return &values_[place(index * chunk_rows, 0)]; }
  double weight(std::size_t row) const { return values_[place(row, width())]; }
  std::vector<double> row(std::size_t index) const;

 private:
  StandardRows(std::size_t size, std::vector<Unit> units);

  std::size_t place(std::size_t row, std::size_t column) const {
    return (row / chunk_rows * (width() + 1) + column) * chunk_rows + row % chunk_rows;
  }
  /// Calls `visit(value)` for each value of a column. Column `width()` is the weights.
  template <class Visit>
  void for_each_value(std::size_t column, Visit visit);
  Unit unit_of(std::size_t column);
  void scale_weights();

  std::size_t size_ = 0;
  std::vector<Unit> units_;
  double total_weight_ = 0;
  Buffer<double> values_;
};

}  // namespace densketch
