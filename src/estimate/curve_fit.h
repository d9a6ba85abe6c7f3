#pragma once

#include <span>

#include "estimate/curve.h"

namespace densketch {

/// Rows binned along one axis.
struct Line {
  const Axis& axis;
  /// One for each node, in rows. The two end nodes hold any rows that lie beyond the axis.
  std::span<const double> counts;
  /// See `Grid::blur`.
  double blur = 0;
  /// The least and greatest value, where they are known.
  Interval range = {};
  Interval bounds = {};
};

Curve fit_curve(const Line& line);

}  // namespace densketch
