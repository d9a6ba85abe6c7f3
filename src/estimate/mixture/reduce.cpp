#include "estimate/mixture/reduce.h"

#include <algorithm>
#include <cmath>

namespace densketch {
namespace {

/// The component with the weight, mean and covariance of both together.
Gaussian joined(const Gaussian& a, const Gaussian& b) {
  const std::size_t width = a.mean.size();
  Gaussian both = a;
  both.weight += b.weight;
  const double share = b.weight / both.weight;
  const auto gap = [&](std::size_t j) { return b.mean[j] - a.mean[j]; };
  for (std::size_t j = 0; j < width; ++j) both.mean[j] += share * gap(j);
  for (std::size_t entry = 0; entry < a.covariance.size(); ++entry) {
    const auto [row, column] = a.place_of(entry);
    both.covariance[entry] = std::lerp(a.covariance[entry], b.covariance[entry], share) +
                             share * (1 - share) * (gap(row) * gap(column));
  }
  return both;
}

/// The log likelihood of the component's own rows, up to a constant for each row. It counts the
/// chance of belonging to the component, without which the halves of a large cluster would seem
/// more worth keeping apart than a small cluster and its neighbour.
double likelihood_of(const Gaussian& gaussian) {
  return gaussian.weight * Gaussians({gaussian}).whitener(0).log_peak;
}

struct Pair {
  std::size_t first;
  std::size_t second;
  double loss;
};

}  // namespace

std::vector<Gaussian> reduced(std::vector<Gaussian> components, std::size_t count) {
  std::vector<std::size_t> alive;
  std::vector<double> likelihoods;
  std::vector<Pair> pairs;
  const auto admit = [&](std::size_t k) {
    likelihoods.push_back(likelihood_of(components[k]));
    for (const std::size_t other : alive) {
      const double together = likelihood_of(joined(components[other], components[k]));
      pairs.push_back({other, k, likelihoods[other] + likelihoods[k] - together});
    }
    alive.push_back(k);
  };

  for (std::size_t k = 0; k < components.size(); ++k) admit(k);
  while (alive.size() > count) {
    const Pair best = std::ranges::min(pairs, {}, &Pair::loss);
    const auto is_used = [&](std::size_t k) { return k == best.first || k == best.second; };
    std::erase_if(alive, is_used);
    std::erase_if(pairs,
                  [&](const Pair& pair) { return is_used(pair.first) || is_used(pair.second); });
    components.push_back(joined(components[best.first], components[best.second]));
    admit(components.size() - 1);
  }

  std::vector<Gaussian> left(alive.size());
  std::ranges::transform(alive, left.begin(), [&](std::size_t k) { return components[k]; });
  return left;
}

}  // namespace densketch
