#pragma once

#include <cstddef>

#include "summary/rows.h"

namespace densketch {

/// The rows' first `count` principal components, after each column is scaled to [0, 1]. Those past
/// the number of columns are zero. The values must be finite; weights are ignored.
Rows principal_components(const Rows& rows, std::size_t count);

}  // namespace densketch
