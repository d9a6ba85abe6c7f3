#pragma once

#include "estimate/fit.h"

namespace densketch {

/// The automatic method's choice for three columns or more. Each candidate is fitted, roughly,
/// without some of the pool's rows, and the one that predicts those best is taken.
Method choose_method(const Synopsis& synopsis, std::span<const ColumnSpec> columns,
                     std::uint64_t seed);

}  // namespace densketch
