#include "estimate/mixture/em.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/numbers.h"
#include "estimate/mixture/kernels.h"

namespace densketch {
namespace {

/// The ridge that every component has, as a share of the column's variance. It is what keeps ties
/// and collinear columns finite, and it blurs only what is 10,000 times narrower than the column.
constexpr double least_ridge = 1e-8;
/// The weight, in rows, of a component that has none. It keeps its place.
constexpr double least_rows = 1e-15;

Gaussian totals_of(const ComponentSums& sums, Gaussian gaussian) {
  const std::size_t width = gaussian.mean.size();
  gaussian.weight = std::max(sums.weight(), least_rows);
  for (std::size_t a = 0; a < width; ++a) {
    const double move = sums.deviation(a) / gaussian.weight;
    gaussian.mean[a] += move;
    const auto covariance = [&](std::size_t b) {
      return sums.product(a, b) / gaussian.weight - move * gaussian.mean[b];
    };
    gaussian.variance(a) = std::max(covariance(a), 0.0);
    for (std::size_t b = 0; b < a && !gaussian.is_diagonal(); ++b) {
      gaussian.covariance[a * width + b] = gaussian.covariance[b * width + a] = covariance(b);
    }
  }
  return gaussian;
}

/// A component with barely the rows to span its columns would collapse onto them, and BIC would
/// reward it. So its ridge starts at the column's whole variance, and fades fast as it gains rows.
double automatic_ridge(const Gaussian& gaussian, double rows) {
  const double needed = gaussian.is_diagonal() ? 2 : real(gaussian.mean.size() + 1);
  return least_ridge + std::exp(-2 * rows / needed);
}

void add_ridge(const StandardRows& points, const MixtureOptions& options, Gaussian& gaussian) {
  const double share = options.covariance == Covariance::tied ? 1 : gaussian.weight;
  const double automatic = automatic_ridge(gaussian, share * points.total_weight());
  for (std::size_t j = 0; j < points.width(); ++j) {
    const Unit unit = points.units()[j];
    gaussian.variance(j) +=
        options.ridge ? standard_covariance(*options.ridge, unit, unit) : automatic;
  }
}

void tie_covariances(std::vector<Gaussian>& components) {
  std::vector<double> pooled(components[0].covariance.size());
  for (const Gaussian& gaussian : components) {
    for (std::size_t i = 0; i < pooled.size(); ++i) {
      pooled[i] += gaussian.weight * gaussian.covariance[i];
    }
  }
  for (Gaussian& gaussian : components) gaussian.covariance = pooled;
}

void make_spherical(std::vector<double>& variances) {
  std::ranges::fill(variances,
                    std::reduce(variances.begin(), variances.end()) / real(variances.size()));
}

}  // namespace

EmStep em_step(const StandardRows& points, const Gaussians& gaussians,
               const MixtureOptions& options, double least_log) {
  const EmSums sums = sums_of(points, gaussians, least_log);
  std::vector<Gaussian> components;
  components.reserve(gaussians.size());
  for (std::size_t k = 0; k < gaussians.size(); ++k) {
    components.push_back(totals_of(sums.components[k], gaussians.components()[k]));
    components.back().weight /= points.total_weight();
  }
  if (options.covariance == Covariance::tied) tie_covariances(components);
  for (Gaussian& gaussian : components) {
    if (options.covariance == Covariance::spherical) make_spherical(gaussian.covariance);
    add_ridge(points, options, gaussian);
  }
  return {std::move(components), sums.log_likelihood / points.total_weight()};
}

Convergence run_em(const StandardRows& points, const MixtureOptions& options,
                   Gaussians& gaussians) {
  Convergence run;
  std::vector<double>& history = run.log_likelihoods;
  while (!run.converged && history.size() < options.max_iterations) {
    EmStep step = em_step(points, gaussians, options);
    gaussians = Gaussians(std::move(step.components));
    run.converged =
        !history.empty() && std::abs(step.log_likelihood - history.back()) < options.tolerance;
    history.push_back(step.log_likelihood);
  }
  return run;
}

}  // namespace densketch
