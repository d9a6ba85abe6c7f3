#pragma once

#include <cstddef>
#include <vector>

#include "estimate/mixture/gaussians.h"

namespace densketch {

/// Joins components two at a time until `count` are left, always the pair that loses the least
/// likelihood if each row belongs to one component.
std::vector<Gaussian> reduced(std::vector<Gaussian> components, std::size_t count);

}  // namespace densketch
