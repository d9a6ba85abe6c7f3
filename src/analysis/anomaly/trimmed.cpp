#include "analysis/anomaly/trimmed.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/anomaly/ranking.h"
#include "base/numbers.h"
#include "densketch/options.h"
#include "estimate/mixture/em.h"
#include "estimate/mixture/k_means.h"
#include "estimate/mixture/kernels.h"

namespace densketch::anomaly {
namespace {

constexpr std::size_t most_components = 4;
/// A component needs this many rows for each column.
constexpr std::size_t rows_per_column = 5;
/// Scoring a row costs about this many multiplications, at most, unless one component needs more.
constexpr std::size_t most_products = 8192;
/// Only the last iteration needs all the rows.
constexpr std::size_t rough_iterations = 8;
constexpr std::size_t rough_rows = 2048;
constexpr std::size_t power_iterations = 16;
/// The share of the weight that each iteration leaves out, chosen afresh.
constexpr double trimmed_share = 0.28;
/// A lighter component may be a crowd of anomalies, and is dropped.
constexpr double least_weight = 0.08;
/// Added to each variance, where a column's is about 1. Few rows a column add more.
constexpr double least_ridge = 0.03;
/// A sparse column is constant in most components, and its other values are not as odd as that.
constexpr double sparse_ridge = 1;
/// The share of the covariance between the components that is added to each.
constexpr double stretch_share = 0.1;

/// The direction in which the Gaussian is widest.
std::vector<double> main_axis(const Gaussian& whole) {
  const std::size_t width = whole.mean.size();
  std::vector<double> axis(width);
  Random random(0, 0);
  std::ranges::generate(axis, [&] { return random.uniform(); });
  for (std::size_t i = 0; i < power_iterations; ++i) {
    std::vector<double> image(width);
    for (std::size_t j = 0; j < width; ++j) {
      image[j] = std::inner_product(axis.begin(), axis.end(), &whole.covariance[j * width], 0.0);
    }
    const double length =
        std::sqrt(std::inner_product(image.begin(), image.end(), image.begin(), 0.0));
    std::ranges::transform(image, axis.begin(), [&](double entry) { return entry / length; });
  }
  return axis;
}

/// The means of equal slices across an axis. Unlike k-means++, this does not seek out far rows.
Centres slice_centres(const Rows& rows, std::span<const Unit> units, std::span<const double> axis,
                      std::size_t count) {
  std::vector<double> heights(rows.size());
  for (std::size_t j = 0; j < axis.size(); ++j) {
    for (std::size_t i = 0; i < rows.size(); ++i) heights[i] += axis[j] * rows.columns[j][i];
  }
  const Ranking ranking(heights, rows.weights);
  Centres centres(count, std::vector<double>(axis.size()));
  for (std::size_t k = 0; k < count; ++k) {
    const Interval slice{ranking.quantile(real(k) / real(count)),
                         ranking.quantile(real(k + 1) / real(count))};
    std::vector<std::size_t> members;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (slice.contains(heights[i])) members.push_back(i);
    }
    for (std::size_t j = 0; j < axis.size(); ++j) {
      double sum = 0;
      for (const std::size_t i : members) sum += rows.columns[j][i];
      centres[k][j] = units[j].standard(sum / real(members.size()));
    }
  }
  return centres;
}

/// Adds the ridges, and stretches each component towards the others. Trimming cuts the ends off a
/// long cloud, and rows there would otherwise seem stranger than rows that lie off it.
Gaussians widened(std::vector<Gaussian> components, std::span<const double> ridges, double scale) {
  const std::size_t width = components[0].mean.size();
  std::vector<double> mean(width);
  for (const Gaussian& one : components) {
    for (std::size_t j = 0; j < width; ++j) mean[j] += one.weight * one.mean[j];
  }
  for (std::size_t entry = 0; entry < width * width; ++entry) {
    const auto [a, b] = components[0].place_of(entry);
    double between = 0;
    for (const Gaussian& one : components) {
      between += one.weight * (one.mean[a] - mean[a]) * (one.mean[b] - mean[b]);
    }
    for (Gaussian& one : components) one.covariance[entry] += stretch_share * between;
  }
  for (Gaussian& one : components) {
    for (std::size_t j = 0; j < width; ++j) one.variance(j) += ridges[j] / scale / scale;
  }
  return Gaussians(std::move(components));
}

/// With weights that sum to 1.
std::vector<Gaussian> normalised(std::vector<Gaussian> components) {
  double total = 0;
  for (const Gaussian& component : components) total += component.weight;
  for (Gaussian& component : components) component.weight /= total;
  return components;
}

Gaussian in_original_units(Gaussian gaussian, std::span<const Unit> units) {
  for (std::size_t j = 0; j < units.size(); ++j) {
    gaussian.mean[j] = units[j].original(gaussian.mean[j]);
  }
  for (double& entry : gaussian.covariance) entry *= units[0].scale * units[0].scale;
  return gaussian;
}

std::vector<Gaussian> pruned(std::vector<Gaussian> components) {
  components = normalised(std::move(components));
  std::erase_if(components, [](const Gaussian& one) { return one.weight < least_weight; });
  return normalised(std::move(components));
}

/// Each row's log density, and then for each component its part of each row's weight.
std::vector<std::vector<double>> expectations(const StandardRows& points,
                                              const Gaussians& gaussians) {
  std::vector<std::vector<double>> results(1 + gaussians.size());
  Buffer<double> lanes(results.size() * chunk_rows);
  for (std::size_t i = 0; i < points.chunks(); ++i) {
    expect(gaussians, points.chunk(i), points.rows_in(i), &lanes[chunk_rows], lanes.data());
    for (std::size_t k = 0; k < results.size(); ++k) {
      std::copy_n(&lanes[k * chunk_rows], points.rows_in(i), std::back_inserter(results[k]));
    }
  }
  return results;
}

}  // namespace

TrimmedMixture fit_trimmed(const Rows& rows, std::span<const ColumnModel> columns) {
  const StandardRows points(rows.batch(), /*isotropic=*/true);
  const std::size_t width = points.width();
  const std::size_t count = std::clamp<std::size_t>(
      std::min(rows.size() / (rows_per_column * width), 2 * most_products / (width * width)), 1,
      most_components);
  const MixtureOptions options{.ridge = least_ridge + real(width) / real(4 * rows.size())};
  std::vector<double> ridges;
  for (const ColumnModel& column : columns) ridges.push_back(column.is_sparse ? sparse_ridge : 0);
  const Gaussian whole = clusters_round(points, {points.row(0)}, options)[0];
  std::vector<Gaussian> components =
      clusters_round(points, slice_centres(rows, points.units(), main_axis(whole), count), options);

  std::vector<std::vector<double>> expected;
  double least_log = 0;
  const auto iterate = [&](const StandardRows& on, std::span<const double> weights) {
    const Gaussians gaussians = widened(pruned(std::move(components)), ridges, on.units()[0].scale);
    expected = expectations(on, gaussians);
    least_log = Ranking(expected[0], weights).quantile(trimmed_share);
    components = em_step(on, gaussians, options, least_log).components;
  };
  const StandardRows few = points.sample(std::min(rough_rows, rows.size()), Random(0, 0));
  for (std::size_t i = 0; i < rough_iterations; ++i) {
    few.size() < points.size() ? iterate(few, {}) : iterate(points, rows.weights);
  }
  iterate(points, rows.weights);

  std::vector<std::vector<double>> shares;
  std::vector<Gaussian> kept;
  for (std::size_t k = 0; k < components.size(); ++k) {
    std::vector<double>& parts = expected[k + 1];
    const double total = components[k].weight * points.total_weight();
    for (std::size_t i = 0; i < parts.size(); ++i) {
      parts[i] = expected[0][i] < least_log ? 0 : parts[i] / total;
    }
    shares.push_back(std::move(parts));
    kept.push_back(in_original_units(std::move(components[k]), points.units()));
  }
  return {widened(normalised(std::move(kept)), ridges, 1), std::move(shares)};
}

}  // namespace densketch::anomaly
