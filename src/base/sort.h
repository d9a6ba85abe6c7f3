#pragma once

#include <cstdint>
#include <span>

namespace densketch {

/// Ascending, with vector instructions. There must be no NaN.
void sort_values(std::span<double> values);
void sort_keys(std::span<std::uint64_t> keys);

}  // namespace densketch
