#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/buffer.h"

namespace densketch {

/// Coefficients on a lattice, the last dimension varying fastest. Unlike a `Field` they are
/// doubles, and each step of a transform changes their shape.
struct Lattice {
  std::vector<std::size_t> shape = {};
  Buffer<double> values = {};
};

/// A weighted sum of consecutive entries.
struct Blend {
  std::size_t first;
  std::span<const double> weights;
};

/// Replaces each line along a dimension by these blends of it. Analysis, synthesis, projection and
/// evaluation on a grid are all of this form.
Lattice blended(const Lattice& lattice, std::size_t dimension, std::span<const Blend> blends);

}  // namespace densketch
