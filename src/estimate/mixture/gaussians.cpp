#include "estimate/mixture/gaussians.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/numbers.h"
#include "estimate/normal.h"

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

void Gaussians::draw(const double* leads, Chances& chances, DrawnBlock block,
                     BlockArray<std::uint32_t>& labels) const {
  const std::size_t count = chances.count();
  std::fill_n(labels.begin(), count, 0);
  double below = 0;
  for (std::size_t k = 0; k + 1 < size(); ++k) {
    below += components_[k].weight;
    for (std::size_t i = 0; i < count; ++i) labels[i] += leads[i] > below ? 1 : 0;
  }
  for (BlockArray<double>& noise : block) {
    chances.next(noise.data());
    take_normal_quantiles(noise.data(), count);
  }

  // A component's rows are taken side by side, to solve matrix * deviation = noise for all at once.
  Buffer<BlockArray<double>> deviations(width());
  BlockArray<std::uint16_t> members;
  for (std::size_t k = 0; k < size(); ++k) {
    std::size_t found = 0;
    for (std::size_t i = 0; i < count; ++i) {
      members[found] = static_cast<std::uint16_t>(i);
      found += labels[i] == k ? 1 : 0;
    }
    for (std::size_t j = 0; j < width() && found > 0; ++j) {
      const double* row = &whiteners_[k].matrix[is_diagonal() ? 0 : j * width()];
      double* own = deviations[j].data();
      for (std::size_t i = 0; i < found; ++i) own[i] = block[j][members[i]];
      for (std::size_t earlier = 0; earlier < j && !is_diagonal(); ++earlier) {
        const double multiple = row[earlier];
        for (std::size_t i = 0; i < found; ++i) own[i] -= multiple * deviations[earlier][i];
      }
      const double spread = 1 / row[j];
      const double mean = components_[k].mean[j];
      for (std::size_t i = 0; i < found; ++i) block[j][members[i]] = mean + (own[i] *= spread);
    }
  }
}

}  // namespace densketch
