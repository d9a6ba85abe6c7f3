#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "summary/ties.h"

namespace densketch {

/// How many times over a row typically appears, as after a join or a bootstrap. Duplicates add no
/// evidence, and taken for new rows they would turn noise into spikes.
///
/// `sorted` is a uniform sample of a column's `present` values. Rounded values meet by chance, so
/// they give no answer.
std::optional<double> copies_per_row(std::span<const double> sorted, std::uint64_t present,
                                     const Ties& ties);

}  // namespace densketch
