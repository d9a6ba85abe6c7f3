#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "densketch/batch.h"

namespace densketch {

/// A small table that owns its values.
struct Rows {
  std::vector<std::vector<double>> columns;
  /// Empty while every row has weight 1.
  std::vector<double> weights;

  explicit Rows(std::size_t width = 0) : columns(width) {}

  std::size_t size() const { return columns.empty() ? 0 : columns[0].size(); }
  std::size_t bytes() const { return (size() * columns.size() + weights.size()) * sizeof(double); }
  Batch batch() const;

  void append(const Batch& rows);
  void append(const Batch& rows, std::span<const std::size_t> picked);
  Rows picked(std::span<const std::size_t> rows) const;
  /// Multiplies the weights, and drops the rows that then weigh less than `least`. Returns the
  /// places of the others.
  std::vector<std::size_t> scale(double factor, double least);
  void clear();

  template <class Archive>
  void fields(Archive& archive) {
    archive(columns, weights);
    for (const auto& column : columns) archive.require(column.size() == size());
    archive.require(weights.empty() || weights.size() == size());
    // A missing weight is NaN.
    for (const double weight : weights) archive.require(!(weight < 0));
  }

 private:
  /// Makes room for `count` rows, and has `copy(source, destination)` fill each column.
  template <class Copy>
  void extend(const Batch& rows, std::size_t count, Copy copy);
};

}  // namespace densketch
