#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "analysis/change/ruler.h"
#include "summary/rows.h"

namespace densketch::change {

/// Every pair of columns if there are at most `most`. Otherwise the pairs that are clearly
/// dependent in the sample, the most dependent first, and then neighbours in the table.
std::vector<std::pair<std::size_t, std::size_t>> choose_pairs(const Rows& sample,
                                                              std::span<const Ruler> rulers,
                                                              std::size_t most);

}  // namespace densketch::change
