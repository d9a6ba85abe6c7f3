#pragma once

#include <cstddef>
#include <limits>

namespace densketch {

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// Counts enter formulas everywhere; this keeps the casts short.
constexpr double real(std::size_t count) { return static_cast<double>(count); }

constexpr std::size_t round_up(std::size_t count, std::size_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

}  // namespace densketch
