#pragma once

#include "estimate/field.h"

namespace densketch {

/// From binned counts to the positive coefficients of a cubic B-spline that estimates their mean.
/// `extent` is the width of the data in cells.
Field smooth(const Field& counts, double extent);

}  // namespace densketch
