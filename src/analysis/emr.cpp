#include "analysis/emr.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/numbers.h"
#include "estimate/mixture/em.h"
#include "estimate/mixture/fit.h"
#include "estimate/mixture/k_means.h"
#include "estimate/mixture/pca.h"

namespace densketch {
namespace {

/// The paper's r, of which it says only that it is under 10.
constexpr std::size_t rough_iterations = 5;
/// The paper's limit on iterations is this, or columns times components if that is more.
constexpr std::size_t least_iteration_limit = 50;
/// The paper's own stopping rule holds from the first iteration, and would make E' equal to E.
constexpr double tolerance = 1e-6;

/// The paper's start: k-means centres, diagonal covariances and equal weights.
Gaussians start_of(const StandardRows& plane, std::size_t mixtures, Random random) {
  std::vector<Gaussian> clusters =
      clusters_round(plane, choose_centres(plane, mixtures, Seeding::k_means, random), {});
  for (Gaussian& cluster : clusters) {
    cluster.weight = 1 / real(mixtures);
    cluster.covariance = {cluster.variance(0), 0, 0, cluster.variance(1)};
  }
  return Gaussians(std::move(clusters));
}

/// E / (sqrt(d) E') for each row of the plane, where d is the number of `columns` it came from.
std::vector<double> acceptance_ratios(const Rows& plane, std::size_t columns, std::size_t mixtures,
                                      Random random) {
  const StandardRows points(plane.batch(), /*isotropic=*/true);
  Gaussians gaussians = start_of(points, mixtures, random);
  const auto log_densities_after = [&](std::size_t iterations) {
    run_em(points, {.tolerance = tolerance, .max_iterations = iterations}, gaussians);
    std::vector<double> logs(plane.size());
    Mixture(points.units(), gaussians).log_density(plane.batch(), logs.data());
    return logs;
  };
  const std::size_t limit = std::max(least_iteration_limit, columns * mixtures);
  const std::vector<double> rough = log_densities_after(rough_iterations);
  std::vector<double> ratios = log_densities_after(limit - rough_iterations);
  for (std::size_t row = 0; row < ratios.size(); ++row) {
    ratios[row] = std::exp(ratios[row] - rough[row]) / std::sqrt(real(columns));
  }
  return ratios;
}

/// How many scans reject a row before one accepts it. Drawing this geometric number at once gives
/// what scanning would, and ends even if a ratio is zero.
double rejections(double ratio, Random& random) {
  return std::floor(random.exponential() / -std::log1p(-std::min(ratio, 1.0)));
}

}  // namespace

EmrSample emr_sample(const Rows& pool, std::size_t count, std::size_t mixtures,
                     std::uint64_t seed) {
  if (count == 0) return {};
  const Rows plane = principal_components(pool, 2);
  if (mixtures == 0) mixtures = fit_mixture(plane.batch(), {.seed = seed}).mixture.size();
  const std::vector<double> ratios = acceptance_ratios(
      plane, pool.columns.size(), std::min(mixtures, pool.size()), Random(~seed, 0));

  Random random(~seed, 1);
  std::vector<std::pair<double, std::size_t>> turns(ratios.size());
  for (std::size_t row = 0; row < turns.size(); ++row) {
    turns[row] = {rejections(ratios[row], random), row};
  }
  std::ranges::partial_sort(turns, turns.begin() + static_cast<std::ptrdiff_t>(count));

  EmrSample sample;
  for (const auto& [scan, row] : std::span(turns).first(count)) {
    sample.rows.push_back(row);
    sample.components.push_back({plane.columns[0][row], plane.columns[1][row]});
  }
  return sample;
}

}  // namespace densketch
