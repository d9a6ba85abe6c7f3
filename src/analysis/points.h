#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "densketch/batch.h"

namespace densketch {

/// Replaces each missing or infinite value by the column's median.
void fill_gaps(std::span<double> column);

/// Rows as points to be compared: gaps filled, each column standardised, and all scaled so that the
/// median distance between two rows is 1. Constant columns are dropped.
class Points {
 public:
  /// There must be a row. `labels` may be empty.
  Points(const Batch& rows, std::span<const std::uint32_t> labels);

  std::size_t size() const { return labels_.size(); }
  std::size_t width() const { return columns_.size(); }
  std::span<const float> operator[](std::size_t row) const {
    return {rows_.data() + row * width(), width()};
  }
  /// It is padded with zeros to whole vectors.
  std::span<const float> column(std::size_t j) const { return columns_[j]; }
  /// Each point's distance from the mean.
  std::span<const float> radii() const { return radii_; }
  /// Classes are numbered by their first rows, so the caller's codes do not matter.
  std::uint32_t label(std::size_t row) const { return labels_[row]; }

 private:
  std::vector<std::uint32_t> labels_;
  /// The same values twice: a few rows are read by row, and all of them by column.
  std::vector<Buffer<float>> columns_;
  Buffer<float> rows_;
  Buffer<float> radii_;
};

}  // namespace densketch
