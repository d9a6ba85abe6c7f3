#pragma once

#include <cstddef>
#include <vector>

#include "summary/axis.h"

namespace densketch {

/// What is asked of an axis.
struct AxisDemand {
  std::size_t least_nodes = 0;
  std::size_t most_nodes = 0;
  /// A linear axis is the quickest to fill, and is kept up to this `Profile::crowding`. Nodes are
  /// added for crowding above half of it.
  double tolerated_crowding = 0;
  /// Every value lies in here, though the sample may miss the extremes.
  Interval range = {};
  /// The share of rows at each end that may be left off the axis if they lie far out.
  double trim = 0;
  /// Room on each side, as a share of the data's extent.
  double margin = 0;
};

/// Chooses an axis for a sorted sample. Since remapping costs time and sharpness, `current`, if
/// there is one, is returned unless it is clearly worse.
Axis fit_axis(std::vector<double> sorted, const AxisDemand& demand, const Axis* current);

}  // namespace densketch
