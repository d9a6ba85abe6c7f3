#pragma once

#include <span>

#include "estimate/field.h"

namespace densketch {

/// From binned counts to the positive coefficients of a cubic B-spline that estimates their mean.
/// `extent` is the width of the data in cells; `blur` is `Grid::blur` along each dimension.
Field smooth(const Field& counts, double extent, std::span<const double> blur);

}  // namespace densketch
