#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "base/threads.h"
#include "estimate/filter.h"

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

  /// The total at each index of a dimension.
  std::vector<double> projection(std::size_t dimension) const;
  void scale_along(std::size_t dimension, std::span<const double> factors);
};

/// Every other entry along each dimension, of a lattice whose extents are even.
Field halved(const float* values, std::span<const std::size_t> shape);
/// Puts those entries back among zeros, scaled up so that the mean is the same.
void spread(const Field& half, std::span<float> out);

/// Sets `out[i] = value_at(i)` for each entry, in parallel.
template <class ValueAt>
void generate(std::span<float> out, ValueAt value_at) {
  for_ranges(out.size(), parallel_grain, [=](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) out[i] = value_at(i);
  });
}

inline void copy(const float* values, std::span<float> out) {
  generate(out, [values](std::size_t i) { return values[i]; });
}

}  // namespace densketch
