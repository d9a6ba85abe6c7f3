#pragma once

#include <span>
#include <vector>

#include "picture/axis.h"

namespace densketch::picture {

/// Sets the axis's pieces, and the widths of its marks, to show a sorted sample of equally likely
/// values. Everything else about the axis must be set. A value that gets a piece to itself becomes
/// a mark.
void lay_out(Axis& axis, std::span<const double> sample, std::span<const Interval> of_interest);

/// Those of the values that are not marks.
std::vector<double> unmarked(const Axis& axis, std::span<const double> values);

}  // namespace densketch::picture
