#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "summary/rows.h"

namespace densketch {

/// Replaces each missing or infinite value by its column's median.
void fill_gaps(Rows& rows);

/// Rows as points to be compared: each column standardised, and all scaled so that the median
/// distance between two rows is 1. Constant columns are dropped.
class Points {
 public:
  /// The rows must have no gaps, and come in random order. `labels` may be empty.
  Points(const Rows& rows, std::size_t count, std::span<const std::uint32_t> labels);

  std::size_t size() const { return labels_.size(); }
  std::size_t width() const { return width_; }
  std::span<const float> operator[](std::size_t row) const {
    return {values_.data() + row * width_, width_};
  }
  std::uint32_t label(std::size_t row) const { return labels_[row]; }
  float squared_distance(std::size_t a, std::size_t b) const;

 private:
  std::size_t width_ = 0;
  /// Row after row.
  Buffer<float> values_;
  std::vector<std::uint32_t> labels_;
};

}  // namespace densketch
