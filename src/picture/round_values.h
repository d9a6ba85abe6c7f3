#pragma once

#include <cstddef>
#include <vector>

#include "densketch/options.h"

namespace densketch::picture {

struct RoundValue {
  double value;
  /// How far it is from the next, roughly.
  double resolution;
};

/// The multiples of a round interval that is `least_spacing` or more: 1, 2 or 5 times a power of
/// ten, a unit of the clock or the calendar, or the size of a network.
std::vector<RoundValue> even_values(Notation notation, Interval within, double least_spacing);

inline constexpr std::size_t ladder_levels = 14;

/// Powers of ten and round multiples of them, either side of `centre` and no nearer to it than
/// about `knee`. Level 0 has the most, and each level fewer.
std::vector<RoundValue> ladder_values(Interval within, double centre, double knee,
                                      std::size_t level);

}  // namespace densketch::picture
