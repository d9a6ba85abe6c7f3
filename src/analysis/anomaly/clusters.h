#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "estimate/mixture/gaussians.h"

namespace densketch::anomaly {

/// The columns that a row lacks, in order.
using Gaps = std::vector<std::size_t>;

/// One Gaussian over the standardised columns, ready to measure rows by.
struct Cluster {
  static constexpr std::size_t tile = 4;

  Cluster(const Gaussian& gaussian, const Whitener& whitener);

  std::size_t width() const { return mean.size(); }

  /// Takes the squared distances of some rows, which all have these gaps, to those in the columns
  /// that they have. Returns what that adds to `least_cost`. `z` has a lane for each column.
  double marginalise(const Gaps& gaps, std::span<const std::size_t> rows, const float* z,
                     float* squares, std::vector<double>& scratch) const;
  /// Gives the row that starts at `z` its likeliest values in these gaps.
  void fill(const Gaps& gaps, float* z, std::vector<double>& scratch) const;

  double weight;
  /// -log(weight * density) at the mean.
  double least_cost;
  std::vector<double> mean;
  /// The inverse of the covariance.
  std::vector<double> precision;
  /// The whitener, `tile` rows at a time: their shifts, and then their entries column by column.
  std::vector<float> tiles;
};

std::vector<Cluster> clusters_of(const Gaussians& gaussians);

}  // namespace densketch::anomaly
