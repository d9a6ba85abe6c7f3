#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "analysis/points.h"
#include "base/random.h"

namespace densketch {

using RowList = std::span<std::uint32_t>;

/// Orders the rows as the leaves of a k-d tree, classes first. Any run of them is then compact, and
/// stays so as they are halved. Ties come in random order.
void sort_into_leaves(const Points& points, RowList rows, Random& random);

/// Cuts an even number of rows where that tree does, into even blocks of `most` rows or fewer.
std::vector<RowList> blocks_of(RowList rows, std::size_t most);

}  // namespace densketch
