#include "analysis/anomaly/clusters.h"

#include <Eigen/Cholesky>
#include <algorithm>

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

void deviate(const Cluster& cluster, const float* z, double* deviation) {
  for (std::size_t j = 0; j < cluster.width(); ++j) {
    deviation[j] = z[j * lane_stride] - cluster.mean[j];
  }
}

/// The precision's columns for some gaps, and the factors of its block in them.
struct GapBlock {
  GapBlock(const Cluster& cluster, const Gaps& gaps) : columns(cluster.width(), gaps.size()) {
    const auto precision = square(cluster.precision, cluster.width());
    MatrixXd block(gaps.size(), gaps.size());
    for (Index a = 0; a < block.cols(); ++a) {
      columns.col(a) = precision.col(static_cast<Index>(gaps[a]));
      for (Index b = a; b < block.rows(); ++b)
        block(b, a) = columns(static_cast<Index>(gaps[b]), a);
    }
    factors.compute(block);
  }

  MatrixXd columns;
  Eigen::LLT<MatrixXd> factors;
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
                            float* squares) const {
  const GapBlock block(*this, gaps);
  MatrixXd deviations(width(), rows.size());
  for (Index i = 0; i < deviations.cols(); ++i) deviate(*this, z + rows[i], &deviations(0, i));
  MatrixXd pulls = block.columns.transpose() * deviations;
  block.factors.matrixL().solveInPlace(pulls);
  for (Index i = 0; i < pulls.cols(); ++i) {
    float& square = squares[rows[i]];
    square = std::max(square - static_cast<float>(pulls.col(i).squaredNorm()), 0.0F);
  }
  return block.factors.matrixLLT().diagonal().array().log().sum();
}

void Cluster::split(const Gaps& gaps, const float* z, std::span<double> parts) const {
  Eigen::Map<VectorXd> deviation(parts.data(), std::ssize(parts));
  deviate(*this, z, parts.data());
  if (!gaps.empty()) {
    const GapBlock block(*this, gaps);
    const VectorXd moves = block.factors.solve(block.columns.transpose() * deviation);
    for (Index a = 0; a < moves.size(); ++a) parts[gaps[a]] -= moves[a];
  }
  const VectorXd pulls = square(precision, width()) * deviation;
  deviation.array() *= pulls.array();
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
