#include "estimate/copula.h"

#include <algorithm>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <numbers>

#include "base/threads.h"
#include "estimate/mixture/fit.h"

namespace densketch {
namespace {

/// Each variance gains this share of columns / rows, which steadies covariances from few rows.
constexpr double ridge_share = 0.25;
/// Scores are already near normal, so a tighter fit, or more starts, would add mostly time.
constexpr double tolerance = 3e-4;

/// A missing value scores 0. Its marginal density is NaN, and so then is the result.
double normal_score(const Marginal& marginal, double x) {
  using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  constexpr double least = 1e-12;
  const double p = std::isnan(x) ? 0.5 : std::clamp(marginal.integral(x), least, 1 - least);
  return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * p, InDouble());
}

}  // namespace

Copula::Copula(Rows sample, std::span<const Marginal> marginals, std::uint64_t seed) {
  for_each_task(marginals.size(), [&](std::size_t j) {
    // An atom's rows share its part of the scores, or a component would settle on them.
    Random random(seed + 1, j);
    for (double& x : sample.columns[j]) {
      x = normal_score(marginals[j], marginals[j].turned(x, random.uniform()));
    }
  });
  const double ridge = ridge_share * real(marginals.size()) / real(sample.size());
  scores_ = fit_mixture(sample.batch(),
                        {.tolerance = tolerance, .starts = 1, .ridge = ridge, .seed = seed})
                .mixture.anonymous(sample.size());
}

void Copula::evaluate(std::span<const Marginal> marginals, const Block& points, Scale scale,
                      double* out) const {
  const std::size_t count = points.rows;
  // An atom's own value takes the middle of its scores.
  Rows scores(rank());
  for (std::size_t j = 0; j < rank(); ++j) {
    scores.columns[j].resize(count);
    std::transform(
        points.columns[j], points.columns[j] + count, scores.columns[j].begin(),
        [&](double x) { return normal_score(marginals[j], marginals[j].turned(x, 0.5)); });
  }
  scores_.log_density(scores.batch(), out);

  // In logarithms, since a product of hundreds of densities overflows on the way.
  const double log_root_two_pi = std::log(2 * std::numbers::pi) / 2;
  BlockArray<double> factors{};
  for (std::size_t j = 0; j < rank(); ++j) {
    marginals[j].density(points.columns[j], count, Scale::log, factors.data());
    const std::vector<double>& v = scores.columns[j];
    for (std::size_t i = 0; i < count; ++i)
      out[i] += factors[i] + v[i] * v[i] / 2 + log_root_two_pi;
  }
  if (scale == Scale::linear)
    std::transform(out, out + count, out, [](double x) { return std::exp(x); });
}

}  // namespace densketch
