#pragma once

#include <cstddef>

#include "estimate/field.h"

namespace densketch {

struct Denoised {
  /// The counts without their sampling noise. It may dip below zero.
  Field mean;
  /// A positive count that the data cannot rule out: the least local mass over all scales. In empty
  /// space it falls as a power of the distance to the data.
  Field floor;
};

/// Shrinks each coefficient of an undecimated wavelet transform by the signal-to-noise ratio of
/// its neighbourhood. Structure wider than 2^levels cells is kept as it is. Coarse levels
/// are taken on fewer entries, where the extents are even. A line is taken to end in zeros.
Denoised denoise(const Field& counts, std::size_t levels);

}  // namespace densketch
