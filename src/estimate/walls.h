#pragma once

#include <span>

namespace densketch {

// A wall is an edge at which the density does not fall to zero, such as an exponential's at 0.
// These functions take the wall to be on the left; reverse the counts for the right.

/// Whether the rows press against `position`, where the first of them lies: at several scales, the
/// nearest are no sparser there than further in.
bool presses_against(std::span<const float> counts, double position);

/// Adds the counts' mirror image about `position`, fading out over `length` cells. The estimator
/// then sees no jump, and so neither rounds it off nor rings.
void mirror(std::span<float> counts, double position, double length);

}  // namespace densketch
