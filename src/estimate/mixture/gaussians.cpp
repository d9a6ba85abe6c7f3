#include "estimate/mixture/gaussians.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/numbers.h"

namespace densketch {
namespace {

/// A component narrower than this share of its distance from the centre, or of the column's
/// spread, would lose its own rows to rounding.
constexpr double least_relative_deviation = 1e-14;
/// The share by which variances are first raised when a matrix cannot be factored.
constexpr double first_widening = 1e-12;

Whitener diagonal_whitener(const Gaussian& gaussian) {
  Whitener whitener;
  for (std::size_t j = 0; j < gaussian.mean.size(); ++j) {
    const double inverse = 1 / std::sqrt(gaussian.covariance[j]);
    whitener.matrix.push_back(inverse);
    whitener.shift.push_back(-inverse * gaussian.mean[j]);
    whitener.log_peak += std::log(inverse);
  }
  return whitener;
}

Whitener full_whitener(Gaussian& gaussian) {
  const std::size_t width = gaussian.mean.size();
  const auto order = static_cast<Eigen::Index>(width);
  Eigen::Map<Eigen::MatrixXd> covariance(gaussian.covariance.data(), order, order);
  Eigen::LLT<Eigen::MatrixXd> cholesky(covariance);
  for (double widening = first_widening;
       cholesky.info() != Eigen::Success && widening < infinity;) {
    covariance.diagonal() *= 1 + widening;
    cholesky.compute(covariance);
    widening *= 10;
  }
  const Eigen::MatrixXd inverse = cholesky.matrixL().solve(Eigen::MatrixXd::Identity(order, order));

  Whitener whitener{.matrix = std::vector<double>(round_up(width, 2) * width),
                    .shift = std::vector<double>(round_up(width, 2)),
                    .log_peak = inverse.diagonal().array().log().sum()};
  Eigen::Map<Eigen::MatrixXd>(whitener.matrix.data(), order, order) = inverse.transpose();
  for (std::size_t j = 0; j < width; ++j) {
    whitener.shift[j] = -std::inner_product(gaussian.mean.begin(), gaussian.mean.end(),
                                            &whitener.matrix[j * width], 0.0);
  }
  return whitener;
}

/// Box and Muller's method, which unlike the standard library's is the same everywhere.
double standard_normal(Random& random) {
  const double radius = std::sqrt(2 * random.exponential());
  return radius * std::cos(2 * std::numbers::pi * random.uniform());
}

}  // namespace

std::size_t parameter_count(Covariance kind, std::size_t components, std::size_t width) {
  const std::size_t triangle = width * (width + 1) / 2;
  const std::size_t weights_and_means = components * (width + 1) - 1;
  if (kind == Covariance::full) return weights_and_means + components * triangle;
  if (kind == Covariance::tied) return weights_and_means + triangle;
  return weights_and_means + components * (kind == Covariance::diagonal ? width : 1);
}

Gaussians::Gaussians(std::vector<Gaussian> components) : components_(std::move(components)) {
  for (Gaussian& gaussian : components_) {
    for (std::size_t j = 0; j < width(); ++j) {
      const double least = least_relative_deviation * (1 + std::abs(gaussian.mean[j]));
      gaussian.variance(j) = std::max(gaussian.variance(j), least * least);
    }
    whiteners_.push_back(is_diagonal() ? diagonal_whitener(gaussian) : full_whitener(gaussian));
    whiteners_.back().log_peak +=
        std::log(gaussian.weight) - real(width()) / 2 * std::log(2 * std::numbers::pi);
  }
}

std::size_t Gaussians::draw(Random& random, std::span<double> point) const {
  std::size_t k = 0;
  for (double left = random.uniform(); k + 1 < size() && left > components_[k].weight; ++k) {
    left -= components_[k].weight;
  }
  // Solves matrix * deviation = noise, a row at a time.
  const std::vector<double>& matrix = whiteners_[k].matrix;
  for (std::size_t j = 0; j < width(); ++j) {
    const double* row = is_diagonal() ? matrix.data() : &matrix[j * width()];
    const double known = is_diagonal() ? 0 : std::inner_product(row, row + j, point.begin(), 0.0);
    point[j] = (standard_normal(random) - known) / row[j];
  }
  for (std::size_t j = 0; j < width(); ++j) point[j] += components_[k].mean[j];
  return k;
}

}  // namespace densketch
