#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace densketch {

enum class Type : std::uint8_t {
  float64,
  float32,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
};

/// A view of one column in the caller's memory. NaN, or a cleared validity bit, is a missing value.
struct Column {
  const void* data = nullptr;
  Type type = Type::float64;
  /// Bytes from one row to the next.
  std::ptrdiff_t stride = sizeof(double);
  /// Arrow's bitmap: row i is present if bit `validity_offset + i` is set. Null means all are.
  const std::uint8_t* validity = nullptr;
  std::size_t validity_offset = 0;
};

/// Some rows of a table. Nothing is copied, and nothing is read after the call that takes it.
struct Batch {
  std::size_t rows = 0;
  std::vector<Column> columns = {};
  std::optional<Column> weights = {};
  /// Each row's time, for whatever forgets or watches by time. Durations are in the same unit.
  std::optional<Column> times = {};

  /// Views a matrix that is stored row after row.
  static Batch of_rows(std::span<const double> values, std::size_t width = 1) {
    Batch batch{.rows = values.size() / width};
    for (std::size_t column = 0; column < width; ++column) {
      batch.columns.push_back({.data = values.empty() ? nullptr : &values[column],
                               .stride = static_cast<std::ptrdiff_t>(width * sizeof(double))});
    }
    return batch;
  }
};

/// The points along each column. Their product is a grid, with the last column varying fastest.
using Axes = std::vector<std::vector<double>>;

/// The number of points in the grid.
inline std::size_t size_of(const Axes& axes) {
  std::size_t size = 1;
  for (const auto& axis : axes) size *= axis.size();
  return size;
}

}  // namespace densketch
