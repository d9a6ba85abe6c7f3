#pragma once

#include <cstddef>

#include "estimate/marginal.h"

namespace densketch {

/// Multiplies densities by factors on the same scale.
inline void multiply(double* densities, const double* factors, std::size_t count, Scale scale) {
  if (scale == Scale::log) {
    for (std::size_t i = 0; i < count; ++i) densities[i] += factors[i];
  } else {
    for (std::size_t i = 0; i < count; ++i) densities[i] *= factors[i];
  }
}

}  // namespace densketch
