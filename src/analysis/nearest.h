#pragma once

#include <cstddef>
#include <cstdint>

#include "analysis/points.h"
#include "base/buffer.h"

namespace densketch {

/// Each point's nearest centre, as centres are added one by one.
struct Nearest {
  /// Of the squared distances of some points.
  struct Spread {
    float sum = 0;
    float most = 0;
  };

  explicit Nearest(std::size_t count);

  /// Offers points [begin, end) the point `centre`, as that `cell`'s. `begin` is a whole number of
  /// vectors, and so is `end` unless it is the last.
  Spread offer(const Points& points, std::size_t centre, std::uint32_t cell, std::size_t begin,
               std::size_t end);

  /// Squared, and padded with zeros to whole vectors.
  Buffer<float> distances;
  Buffer<std::uint32_t> cells;
};

}  // namespace densketch
