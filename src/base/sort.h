#pragma once

#include <span>

namespace densketch {

/// Ascending, with vector instructions. There must be no NaN.
void sort_values(std::span<double> values);

}  // namespace densketch
