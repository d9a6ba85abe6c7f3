#pragma once

#include <cstddef>
#include <span>

#include "base/buffer.h"
#include "summary/frame.h"

namespace densketch {

/// Moves sums along one dimension of `frame`, which is to become `target`. Each old cell is shared
/// among the new ones by overlap, since binning its node as a point would leave moire. The column's
/// mass is known to lie in `range`. The result is padded by the new frame's diagonal.
Buffer<double> remap(const Frame& frame, std::span<const double> sums, std::size_t dimension,
                     const Dimension& target, Interval range);

}  // namespace densketch
