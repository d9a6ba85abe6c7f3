#include "summary/series/sieve.h"

#include <algorithm>

#include "summary/binning.h"

namespace densketch {

Sieve::Sieve(std::span<const Interval> box) {
  for (std::size_t j = 0; j < box.size(); ++j) {
    box_.dimensions.push_back({.column = j, .usable = usable_values({.bounds = box[j]})});
    everywhere_.dimensions.push_back({.column = j, .usable = usable_values({})});
  }
}

void Sieve::Counts::merge(const Counts& other) {
  inside += other.inside;
  outside += other.outside;
  weight += other.weight;
  squared_weights += other.squared_weights;
}

Sieve::Counts Sieve::sift(const Block& block, BlockArray<double>& weights) const {
  const auto count = [&](const BlockArray<double>& found) -> std::uint64_t {
    return block.rows - std::count(found.data(), found.data() + block.rows, 0.0);
  };
  const WeightSums sums = weigh(box_, block, weights);
  Counts counts{.weight = sums.weight, .squared_weights = sums.squares};
  counts.inside =
      block.weights == nullptr ? static_cast<std::uint64_t>(counts.weight) : count(weights);
  if (counts.inside < block.rows) {
    BlockArray<double> complete;
    weigh(everywhere_, block, complete);
    counts.outside = count(complete) - counts.inside;
  }
  return counts;
}

}  // namespace densketch
