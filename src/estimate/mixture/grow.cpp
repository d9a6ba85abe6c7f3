#include "estimate/mixture/grow.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "estimate/mixture/em.h"

namespace densketch {
namespace {

constexpr std::size_t held_out_period = 5;
/// Fewer rows than this cannot say whether a second component helps.
constexpr std::size_t least_rows_to_grow = 40;
/// Each stage has this many times the components of the last, and takes this many rows for each
/// parameter, if the work of an iteration (rows, times entries of covariances) allows.
constexpr double growth = 1.5;
constexpr double stage_rows_per_parameter = 25;
constexpr double least_stage_rows = 4096;
constexpr double most_work = 2e8;
constexpr std::size_t stage_iterations = 16;
constexpr double tolerance = 2e-3;
/// Growth ends after this many stages that did not help.
constexpr std::size_t stage_patience = 2;
/// A covariance is drawn towards the mean of all, as by this many rows for each column.
constexpr double prior_rows = 0.3;
/// A log density is not followed below this many nats from another's, or one stray row would
/// decide.
constexpr double most_difference = 20;

void steady(std::vector<Gaussian>& components, double rows) {
  std::vector<double> mean(components[0].covariance.size());
  for (const Gaussian& gaussian : components) {
    for (std::size_t i = 0; i < mean.size(); ++i)
      mean[i] += gaussian.weight * gaussian.covariance[i];
  }
  const double prior = prior_rows * real(components[0].mean.size());
  for (Gaussian& gaussian : components) {
    const double share = prior / (prior + gaussian.weight * rows);
    for (std::size_t i = 0; i < mean.size(); ++i) {
      gaussian.covariance[i] += share * (mean[i] - gaussian.covariance[i]);
    }
  }
}

Gaussians improved(const StandardRows& points, Gaussians gaussians, std::size_t iterations) {
  double before = -infinity;
  for (std::size_t i = 0; i < iterations; ++i) {
    EmStep step = em_step(points, gaussians, {});
    steady(step.components, points.total_weight());
    gaussians = Gaussians(std::move(step.components));
    // Halves that have just been split are slow to part.
    if (2 * i >= iterations && step.log_likelihood - before < tolerance) break;
    before = step.log_likelihood;
  }
  return gaussians;
}

/// Splits the heaviest components in two. Each pair has the mean and the covariance of its parent,
/// and lies along a direction that is drawn from it, and so tends to be a long one.
Gaussians split(const Gaussians& gaussians, std::size_t count, Random& random) {
  constexpr double apart = 0.7;
  std::vector<Gaussian> components = gaussians.components();
  std::ranges::stable_sort(components, std::greater(), &Gaussian::weight);
  const std::size_t width = gaussians.width();
  for (std::size_t k = 0; components.size() < count; ++k) {
    Gaussian& half = components[k];
    std::vector<double> direction(width);
    for (double& value : direction) value = random.uniform() - 0.5;
    std::vector<double> step(width);
    for (std::size_t j = 0; j < width; ++j) {
      step[j] =
          std::inner_product(direction.begin(), direction.end(), &half.covariance[j * width], 0.0);
    }
    const double deviation =
        std::sqrt(std::inner_product(step.begin(), step.end(), direction.begin(), 0.0));
    for (double& value : step) value *= deviation > 0 ? apart / deviation : 0;
    half.weight /= 2;
    for (std::size_t i = 0; i < width * width; ++i)
      half.covariance[i] -= step[i / width] * step[i % width];
    Gaussian other = half;
    for (std::size_t j = 0; j < width; ++j) {
      half.mean[j] += step[j];
      other.mean[j] -= step[j];
    }
    components.push_back(std::move(other));
  }
  return Gaussians(std::move(components));
}

/// Takes components from one set of standard units to another.
Gaussians in_units_of(const StandardRows& points, const Mixture& mixture) {
  std::vector<Gaussian> components = mixture.gaussians().components();
  const std::span<const Unit> from = mixture.units();
  const std::span<const Unit> to = points.units();
  for (Gaussian& gaussian : components) {
    for (std::size_t j = 0; j < from.size(); ++j) {
      gaussian.mean[j] = to[j].standard(from[j].original(gaussian.mean[j]));
    }
    for (std::size_t i = 0; i < gaussian.covariance.size(); ++i) {
      const auto [row, column] = gaussian.place_of(i);
      gaussian.covariance[i] *=
          from[row].scale / to[row].scale * (from[column].scale / to[column].scale);
    }
  }
  return Gaussians(std::move(components));
}

Gaussians one_component(const StandardRows& points) {
  const std::size_t width = points.width();
  Gaussian start{1, std::vector<double>(width), std::vector<double>(width * width)};
  for (std::size_t j = 0; j < width; ++j) start.covariance[j * (width + 1)] = 1;
  return improved(points, Gaussians({start}), 1);
}

/// Runs EM on `wanted` of the rows, or on as many as the work allows.
Gaussians improved_on_some(const StandardRows& points, Gaussians gaussians, double wanted,
                           Random& random) {
  const double entries = real(gaussians.size()) * std::pow(real(points.width() + 4), 2);
  const double rows = std::max(least_stage_rows, std::min(wanted, most_work / entries));
  if (real(points.size()) <= 1.5 * rows)
    return improved(points, std::move(gaussians), stage_iterations);
  return improved(points.sample(static_cast<std::size_t>(rows), Random(random.bits(), 0)),
                  std::move(gaussians), stage_iterations);
}

Mixture best_of_stages(const Split& rows, std::size_t most_components, Random& random) {
  const StandardRows points(rows.kept.batch());
  const double parameters = real(parameter_count(Covariance::full, 1, points.width()));
  const auto logs_of = [&](const Mixture& mixture) {
    std::vector<double> logs(rows.held_out.size());
    mixture.log_density(rows.held_out.batch(), logs.data());
    return logs;
  };
  Gaussians gaussians = one_component(points);
  Mixture best(points.units(), gaussians);
  std::vector<double> best_logs = logs_of(best);
  // With under two parameters a row, a stage has no hope.
  const double most = std::min(real(most_components), 2 * points.total_weight() / parameters);
  for (std::size_t failures = 0; failures < stage_patience && real(gaussians.size() + 1) <= most;) {
    const double count = std::min(most, std::ceil(growth * real(gaussians.size())));
    gaussians = split(gaussians, static_cast<std::size_t>(count), random);
    gaussians = improved_on_some(points, std::move(gaussians),
                                 stage_rows_per_parameter * count * parameters, random);
    const Mixture next(points.units(), gaussians);
    std::vector<double> logs = logs_of(next);
    const Gain gain(logs, best_logs, rows.held_out.weights);
    failures = gain.mean > gain.error ? 0 : failures + 1;
    if (failures > 0) continue;
    best = next;
    best_logs = std::move(logs);
  }
  return best;
}

}  // namespace

Split::Split(const Rows& rows) : kept(rows.columns.size()), held_out(rows.columns.size()) {
  std::array<std::vector<std::size_t>, 2> places;
  // A place in each run of rows is drawn, since the rows may have a period of their own.
  Random random(0, 0);
  for (std::size_t i = 0, chosen = 0; i < rows.size(); ++i) {
    if (i % held_out_period == 0) chosen = i + random.below(held_out_period);
    places[i == chosen ? 1 : 0].push_back(i);
  }
  kept.append(rows.batch(), places[0]);
  held_out.append(rows.batch(), places[1]);
}

Gain::Gain(std::span<const double> logs, std::span<const double> others,
           std::span<const double> weights) {
  const auto weight = [&](std::size_t i) { return weights.empty() ? 1 : weights[i]; };
  const auto difference = [&](std::size_t i) {
    return logs[i] == others[i]
               ? 0
               : std::clamp(logs[i] - others[i], -most_difference, most_difference);
  };
  double total = 0;
  for (std::size_t i = 0; i < logs.size(); ++i) total += weight(i);
  for (std::size_t i = 0; i < logs.size(); ++i) mean += weight(i) / total * difference(i);
  for (std::size_t i = 0; i < logs.size(); ++i) {
    error += std::pow(weight(i) / total * (difference(i) - mean), 2);
  }
  error = std::sqrt(error);
}

Mixture grow_mixture(const Rows& rows, std::size_t most_components, std::uint64_t seed) {
  const StandardRows all(rows.batch());
  Random random(seed, 0);
  if (rows.size() >= least_rows_to_grow) {
    const Mixture best = best_of_stages(Split(rows), most_components, random);
    if (best.size() > 1) {
      return {all.units(), improved_on_some(all, in_units_of(all, best), infinity, random)};
    }
  }
  return {all.units(), one_component(all)};
}

}  // namespace densketch
