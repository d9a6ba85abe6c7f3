#pragma once

#include <span>
#include <vector>

namespace densketch {

struct Shear {
  /// See `Dimension::shear`. Empty if none is worth having.
  std::vector<double> multiples;
  /// What is left of the sample's last column, sorted.
  std::vector<double> residuals;
};

/// Chooses what to subtract from the last of a sample's columns. A sheared dimension gives up its
/// atoms and the sharp detail of its marginal, so the gain must be large. `current` is kept unless
/// it is clearly worse.
Shear fit_shear(std::span<const std::vector<double>> columns, const std::vector<double>* current);

}  // namespace densketch
