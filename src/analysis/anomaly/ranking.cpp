#include "analysis/anomaly/ranking.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <utility>

#include "base/numbers.h"
#include "base/sort.h"

namespace densketch::anomaly {

Ranking::Ranking(std::span<const double> unsorted, std::span<const double> unsorted_weights) {
  if (unsorted_weights.empty()) {
    std::ranges::remove_copy_if(unsorted, std::back_inserter(values),
                                [](double value) { return std::isnan(value); });
    sort_values(values);
    weights.assign(size(), 1 / real(size()));
    return;
  }
  std::vector<std::pair<double, double>> pairs;
  for (std::size_t i = 0; i < unsorted.size(); ++i) {
    if (!std::isnan(unsorted[i])) pairs.emplace_back(unsorted[i], unsorted_weights[i]);
  }
  std::ranges::sort(pairs);
  for (const auto& [value, weight] : pairs) {
    values.push_back(value);
    weights.push_back(weight);
  }
  const double total = std::reduce(weights.begin(), weights.end());
  for (double& weight : weights) weight /= total;
}

double Ranking::quantile(double share) const {
  std::size_t i = 0;
  for (double below = weights[0]; below < share && i + 1 < size();) below += weights[++i];
  return values[i];
}

std::vector<std::size_t> spaced(std::span<const std::size_t> rows, std::size_t most) {
  std::vector<std::size_t> picked(std::min(rows.size(), most));
  for (std::size_t i = 0; i < picked.size(); ++i) picked[i] = rows[i * rows.size() / picked.size()];
  return picked;
}

}  // namespace densketch::anomaly
