#include "estimate/mixture/k_means.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/numbers.h"
#include "estimate/mixture/em.h"

namespace densketch {
namespace {

/// EM goes on from where k-means stops, so k-means need not finish: it stops after this many
/// iterations, or when no centre moves by more than this share of a column's spread.
constexpr std::size_t most_lloyd_iterations = 20;
constexpr double settled_move = 0.01;
/// Under components this narrow, a row belongs wholly to the nearest, and EM is k-means.
constexpr double vanishing_variance = 1e-20;

/// Each row's weight times its squared distance from the centre, or `ceiling` if that is less.
std::vector<double> costs_from(const StandardRows& points, const std::vector<double>& centre,
                               const std::vector<double>& ceiling) {
  std::vector<double> costs(points.size());
  for (std::size_t index = 0; index < points.chunks(); ++index) {
    const std::size_t first = index * chunk_rows;
    const std::size_t rows = points.rows_in(index);
    const double* column = points.chunk(index);
    for (const double middle : centre) {
      for (std::size_t i = 0; i < rows; ++i) {
        costs[first + i] += (column[i] - middle) * (column[i] - middle);
      }
      column += chunk_rows;
    }
    for (std::size_t i = 0; i < rows; ++i) {
      costs[first + i] = std::min(costs[first + i] * column[i], ceiling[first + i]);
    }
  }
  return costs;
}

std::vector<double> running_totals(std::vector<double> odds) {
  std::partial_sum(odds.begin(), odds.end(), odds.begin());
  return odds;
}

/// Draws a row in proportion to its odds, given their running totals.
std::size_t draw_row(const std::vector<double>& totals, Random& random) {
  const auto found = std::ranges::lower_bound(totals, random.uniform() * totals.back());
  return static_cast<std::size_t>(found - totals.begin());
}

/// Greedy k-means++ (Arthur and Vassilvitskii, 2007): each new centre is the best of a few rows
/// drawn by their cost.
void add_far_centres(const StandardRows& points, std::size_t count, Random& random,
                     Centres& centres) {
  const auto candidates = static_cast<std::size_t>(2 + std::log(real(count)));
  std::vector costs = costs_from(points, centres[0], std::vector(points.size(), infinity));
  while (centres.size() < count) {
    double least = infinity;
    std::vector<double> best_costs;
    centres.emplace_back();
    const std::vector<double> totals = running_totals(costs);
    for (std::size_t i = 0; i < candidates; ++i) {
      const std::size_t row = draw_row(totals, random);
      std::vector<double> lowered = costs_from(points, points.row(row), costs);
      const double total = std::reduce(lowered.begin(), lowered.end());
      if (total >= least) continue;
      least = total;
      best_costs = std::move(lowered);
      centres.back() = points.row(row);
    }
    costs = std::move(best_costs);
  }
}

void run_lloyd(const StandardRows& points, Centres& centres) {
  double largest_move = infinity;
  for (std::size_t i = 0; i < most_lloyd_iterations && largest_move > settled_move; ++i) {
    const auto clusters = clusters_round(points, centres, {.covariance = Covariance::diagonal});
    largest_move = 0;
    for (std::size_t k = 0; k < centres.size(); ++k) {
      for (std::size_t j = 0; j < points.width(); ++j) {
        largest_move = std::max(largest_move, std::abs(clusters[k].mean[j] - centres[k][j]));
      }
      centres[k] = clusters[k].mean;
    }
  }
}

}  // namespace

Centres choose_centres(const StandardRows& points, std::size_t count, Seeding seeding,
                       Random random) {
  std::vector<double> weights(points.size());
  for (std::size_t row = 0; row < weights.size(); ++row) weights[row] = points.weight(row);
  Centres centres;
  while (centres.size() < (seeding == Seeding::random_rows ? count : 1)) {
    const std::size_t row = draw_row(running_totals(weights), random);
    centres.push_back(points.row(row));
    weights[row] = 0;
  }
  add_far_centres(points, count, random, centres);
  if (seeding == Seeding::k_means) run_lloyd(points, centres);
  return centres;
}

std::vector<Gaussian> clusters_round(const StandardRows& points, const Centres& centres,
                                     const MixtureOptions& options) {
  const std::size_t width = points.width();
  Gaussian narrow{.weight = 1, .mean = centres[0]};
  narrow.covariance.resize(is_diagonal(options.covariance) ? width : width * width);
  for (std::size_t j = 0; j < width; ++j) narrow.variance(j) = vanishing_variance;
  std::vector components(centres.size(), narrow);
  for (std::size_t k = 0; k < centres.size(); ++k) components[k].mean = centres[k];
  return em_step(points, Gaussians(std::move(components)), options).components;
}

}  // namespace densketch
