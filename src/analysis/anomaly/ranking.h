#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace densketch::anomaly {

/// Weighted values in ascending order, with NaN left out.
struct Ranking {
  /// No weights means equal ones.
  Ranking(std::span<const double> unsorted, std::span<const double> unsorted_weights);

  std::size_t size() const { return values.size(); }
  /// The least value with this share of the weight at or below it. There must be a value.
  double quantile(double share) const;

  std::vector<double> values;
  /// They sum to 1.
  std::vector<double> weights;
};

/// Up to `most` of the rows, evenly spaced.
std::vector<std::size_t> spaced(std::span<const std::size_t> rows, std::size_t most);

}  // namespace densketch::anomaly
