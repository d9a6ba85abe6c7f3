#include "estimate/copula.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <numbers>

#include "base/threads.h"
#include "estimate/product.h"

namespace densketch {
namespace {

/// A missing value scores 0, the median's score.
void normal_scores(const Marginal& marginal, const double* x, std::size_t count, double* out) {
  using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  constexpr double least = 1e-12;
  for (std::size_t i = 0; i < count; ++i) {
    const double p = std::isnan(x[i]) ? 0.5 : std::clamp(marginal.integral(x[i]), least, 1 - least);
    out[i] = -std::numbers::sqrt2 * boost::math::erfc_inv(2 * p, InDouble());
  }
}

}  // namespace

Copula::Copula(const Rows& sample, std::span<const Marginal> marginals)
    : columns_(marginals.size()), whitener_(columns_ * columns_) {
  const auto width = static_cast<Eigen::Index>(columns_);
  Eigen::MatrixXd scores(static_cast<Eigen::Index>(sample.size()), width);
  for_each_task(columns_, [&](std::size_t j) {
    normal_scores(marginals[j], sample.columns[j].data(), sample.size(),
                  scores.data() + j * sample.size());
  });
  const Eigen::VectorXd weights = Eigen::Map<const Eigen::VectorXd>(
      sample.weights.data(), static_cast<Eigen::Index>(sample.weights.size()));
  if (weights.size() > 0) scores = (weights / weights.mean()).cwiseSqrt().asDiagonal() * scores;

  // Independence counts for one row a column, which keeps R invertible and steady on few rows.
  Eigen::MatrixXd correlation = scores.transpose() * scores;
  correlation.diagonal().array() += real(columns_);
  const Eigen::VectorXd scales = correlation.diagonal().cwiseSqrt().cwiseInverse();
  correlation = scales.asDiagonal() * correlation * scales.asDiagonal();
  Eigen::Map<Eigen::MatrixXd>(whitener_.data(), width, width) =
      correlation.llt().matrixL().solve(Eigen::MatrixXd::Identity(width, width));
}

void Copula::evaluate(std::span<const Marginal> marginals, const Block& points, Scale scale,
                      double* out) const {
  const auto width = static_cast<Eigen::Index>(columns_);
  const auto rows = static_cast<Eigen::Index>(points.rows);
  Eigen::MatrixXd scores(rows, width);
  for (std::size_t j = 0; j < columns_; ++j) {
    normal_scores(marginals[j], points.columns[j], points.rows, scores.data() + j * points.rows);
  }
  const Eigen::Map<const Eigen::MatrixXd> whitener(whitener_.data(), width, width);
  const Eigen::MatrixXd whitened = scores * whitener.transpose();
  Eigen::Map<Eigen::ArrayXd> result(out, rows);
  result = (scores.rowwise().squaredNorm() - whitened.rowwise().squaredNorm()).array() / 2 +
           whitener.diagonal().array().log().sum();

  // In logarithms, since a product of hundreds of densities overflows on the way.
  BlockArray<double> factors;
  for (std::size_t j = 0; j < columns_; ++j) {
    marginals[j].density(points.columns[j], points.rows, Scale::log, factors.data());
    multiply(out, factors.data(), points.rows, Scale::log);
  }
  if (scale == Scale::linear)
    std::transform(out, out + rows, out, [](double x) { return std::exp(x); });
}

}  // namespace densketch
