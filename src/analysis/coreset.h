#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "analysis/points.h"
#include "base/random.h"

namespace densketch {

struct WeightedRow {
  std::uint32_t row;
  /// The inverse of its chance of being picked, so weighted totals are unbiased.
  double weight;
};

/// Picks `count` of the points. They are cut into cells round centres that seek out remote
/// clusters, and each cell is thinned to a quota that favours the small ones.
std::vector<WeightedRow> coreset(const Points& points, std::size_t count, Random random);

}  // namespace densketch
