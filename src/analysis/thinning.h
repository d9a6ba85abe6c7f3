#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "analysis/points.h"
#include "base/random.h"

namespace densketch {

/// Picks `count` of the rows, to match them all as closely as it can, by halving them again and
/// again.
///
/// Each row has exactly the same chance. However the halves are made, a fair coin decides which is
/// which, and it is never used to lower the error. So a row is in either half with probability 1/2,
/// and the rest follows by induction on the number of rows.
std::vector<std::uint32_t> thin(const Points& points, std::vector<std::uint32_t> rows,
                                std::size_t count, Random random);

}  // namespace densketch
