#pragma once

#include <cstddef>

namespace densketch {

/// Replaces a block of times, padded as a `Block`'s are, by 2^((time - landmark) / half_life); or
/// by zero where that exponent is below `-depth`.
void take_decays(double* times, std::size_t count, double landmark, double half_life, double depth);

}  // namespace densketch
