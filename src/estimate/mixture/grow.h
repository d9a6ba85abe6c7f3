#pragma once

#include <cstddef>
#include <cstdint>

#include "estimate/mixture/mixture.h"
#include "summary/rows.h"

namespace densketch {

/// The mixture that best predicts new rows, which has more components than BIC would allow. It
/// grows by splitting them, for as long as that helps on rows that are held out.
Mixture grow_mixture(const Rows& rows, std::size_t most_components, std::uint64_t seed);

/// Every fifth row is held out, and the others are kept.
struct Split {
  explicit Split(const Rows& rows);

  Rows kept;
  Rows held_out;
};

/// How much higher one list of log densities is than another, a row, and its standard error.
struct Gain {
  Gain(std::span<const double> logs, std::span<const double> others,
       std::span<const double> weights);

  double mean = 0;
  double error = 0;
};

}  // namespace densketch
