#pragma once

#include <span>

#include "estimate/curve.h"

namespace densketch {

/// Rows binned along one axis.
struct Line {
  const Axis& axis;
  /// One for each node, in rows. The two end nodes hold any rows that lie beyond the axis.
  std::span<const double> counts;
  /// The least and greatest value, where they are known.
  Interval range = {};
  Interval bounds = {};
  /// If not 0, the rows were spread over steps of this width from `range.low` on, and the density
  /// is to be level on each.
  double stair = 0;
};

Curve fit_curve(const Line& line);

}  // namespace densketch
