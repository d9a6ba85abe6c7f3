#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/buffer.h"

namespace densketch {

/// Counts on a lattice, the last dimension varying fastest.
struct Field {
  std::vector<std::size_t> shape;
  /// Not initialised.
  Buffer<float> values;

  explicit Field(std::vector<std::size_t> extents);

  std::size_t rank() const { return shape.size(); }
  std::size_t size() const { return values.size(); }
  std::size_t stride(std::size_t dimension) const;
  /// Calls `visit(index, first)` for each run of `stride(dimension)` values, starting at `first`,
  /// that share an index along the dimension.
  template <class Visit>
  void for_each_slab(std::size_t dimension, Visit visit) const {
    const std::size_t step = stride(dimension);
    for (std::size_t first = 0; first < size();) {
      for (std::size_t index = 0; index < shape[dimension]; ++index, first += step) {
        visit(index, first);
      }
    }
  }

  /// The total at each index of a dimension.
  std::vector<double> projection(std::size_t dimension) const;
  void scale_along(std::size_t dimension, std::span<const double> factors);
};

}  // namespace densketch
