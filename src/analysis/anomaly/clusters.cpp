#include "analysis/anomaly/clusters.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/anomaly/kernels.h"

// With precision P and deviation e, the squared distance in the columns that are present is the
// least of e'Pe over the values in the gaps g. That is  e'Pe - b' inverse(P_gg) b,  for b = (Pe)_g.

namespace densketch::anomaly {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

Eigen::Map<const MatrixXd> square(const std::vector<double>& entries, std::size_t order) {
  return {entries.data(), static_cast<Index>(order), static_cast<Index>(order)};
}

double dot(const double* first, const double* second, std::size_t count) {
  const auto size = static_cast<Index>(count);
  return Eigen::Map<const VectorXd>(first, size).dot(Eigen::Map<const VectorXd>(second, size));
}

/// The Cholesky factor L of the precision's block in some gaps. Scattered gaps need one for nearly
/// every row, and at such sizes Eigen's takes several times as long.
class GapFactor {
 public:
  GapFactor(const Cluster& cluster, const Gaps& gaps, std::vector<double>& scratch)
      : cluster_(cluster), gaps_(gaps) {
    const std::size_t size = gaps.size();
    scratch.resize(size * (size + 1) + cluster.width());
    lower_ = scratch.data();
    pulls_ = lower_ + size * size;
    deviation_ = pulls_ + size;
    for (std::size_t a = 0; a < size; ++a) {
      double* row = lower_ + a * size;
      for (std::size_t b = 0; b < a; ++b) row[b] = solved(b, precision(a)[gaps[b]], row);
      row[a] = 1 / std::sqrt(std::max(precision(a)[gaps[a]] - dot(row, row, a), least_pivot));
    }
  }

  double log_determinant() const {
    // One log serves many factors.
    constexpr Interval safe{1e-100, 1e100};
    double sum = 0;
    double product = 1;
    for (std::size_t a = 0; a < gaps_.size(); ++a) {
      product *= lower_[a * (gaps_.size() + 1)];
      if (!safe.contains(product)) sum += std::log(std::exchange(product, 1));
    }
    return -sum - std::log(product);
  }

  /// inverse(L) b, for the row that starts at `z`.
  std::span<double> pulls(const float* z) const {
    for (std::size_t j = 0; j < cluster_.width(); ++j) {
      deviation_[j] = z[j * lane_stride] - cluster_.mean[j];
    }
    for (std::size_t a = 0; a < gaps_.size(); ++a) {
      pulls_[a] = solved(a, dot(precision(a), deviation_, cluster_.width()), pulls_);
    }
    return {pulls_, gaps_.size()};
  }

  /// inverse(P_gg) b: how far the values in the gaps are from their likeliest.
  std::span<double> moves(const float* z) const {
    const std::span<double> result = pulls(z);
    for (std::size_t a = result.size(); a-- > 0;) {
      const double* row = lower_ + a * result.size();
      result[a] *= row[a];
      for (std::size_t b = 0; b < a; ++b) result[b] -= row[b] * result[a];
    }
    return result;
  }

 private:
  static constexpr double least_pivot = 1e-100;

  const double* precision(std::size_t gap) const {
    return &cluster_.precision[gaps_[gap] * cluster_.width()];
  }
  /// One step of forward substitution.
  double solved(std::size_t a, double target, const double* earlier) const {
    const double* row = lower_ + a * gaps_.size();
    return (target - dot(row, earlier, a)) * row[a];
  }

  const Cluster& cluster_;
  const Gaps& gaps_;
  /// Row after row, with the reciprocals of the diagonal.
  double* lower_;
  double* pulls_;
  double* deviation_;
};

}  // namespace

Cluster::Cluster(const Gaussian& gaussian, const Whitener& whitener)
    : weight(gaussian.weight), least_cost(-whitener.log_peak), mean(gaussian.mean) {
  // Stored row after row, so this is its transpose.
  const MatrixXd transposed = square(whitener.matrix, width());
  const MatrixXd product = transposed * transposed.transpose();
  precision.assign(product.data(), product.data() + product.size());

  const auto add_tile = [&](std::size_t top, const double* entries, std::size_t stride) {
    for (std::size_t row = top; row < top + tile; ++row) {
      tiles.push_back(row < width() ? static_cast<float>(entries[row * stride]) : 0);
    }
  };
  for (std::size_t top = 0; top < width(); top += tile) {
    add_tile(top, whitener.shift.data(), 1);
    for (std::size_t j = 0; j < std::min(top + tile, width()); ++j) {
      add_tile(top, &whitener.matrix[j], width());
    }
  }
}

double Cluster::marginalise(const Gaps& gaps, std::span<const std::size_t> rows, const float* z,
                            float* squares, std::vector<double>& scratch) const {
  const GapFactor factor(*this, gaps, scratch);
  for (const std::size_t i : rows) {
    const double* pulls = factor.pulls(z + i).data();
    squares[i] = std::max(squares[i] - static_cast<float>(dot(pulls, pulls, gaps.size())), 0.0F);
  }
  return factor.log_determinant();
}

void Cluster::fill(const Gaps& gaps, float* z, std::vector<double>& scratch) const {
  const std::span<const double> moves = GapFactor(*this, gaps, scratch).moves(z);
  for (std::size_t a = 0; a < gaps.size(); ++a)
    z[gaps[a] * lane_stride] -= static_cast<float>(moves[a]);
}

std::vector<Cluster> clusters_of(const Gaussians& gaussians) {
  std::vector<Cluster> clusters;
  clusters.reserve(gaussians.size());
  for (std::size_t k = 0; k < gaussians.size(); ++k) {
    clusters.emplace_back(gaussians.components()[k], gaussians.whitener(k));
  }
  return clusters;
}

}  // namespace densketch::anomaly
