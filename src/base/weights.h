#pragma once

#include <algorithm>
#include <span>

namespace densketch {

/// How many rows of equal weight these are worth (Kish, 1965); 0 if none has any weight.
inline double effective_size(std::span<const double> weights) {
  const double heaviest = weights.empty() ? 0 : std::ranges::max(weights);
  if (!(heaviest > 0)) return 0;
  // In units of the heaviest, so that the squares neither overflow nor vanish.
  double sum = 0;
  double squares = 0;
  for (const double weight : weights) {
    const double share = weight / heaviest;
    sum += share;
    squares += share * share;
  }
  return sum * sum / squares;
}

}  // namespace densketch
