#include "estimate/mixture/fit.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "base/numbers.h"
#include "base/threads.h"
#include "estimate/mixture/em.h"
#include "estimate/mixture/k_means.h"
#include "estimate/mixture/reduce.h"

namespace densketch {
namespace {

/// Starts are tried on a sample of this many rows, or of this many a component and column if that
/// is more, and for this many iterations. It is enough to tell a bad start from a good one.
constexpr std::size_t least_trial_rows = 4096;
constexpr std::size_t trial_rows_each = 32;
constexpr std::size_t trial_iterations = 20;
constexpr double trial_tolerance = 1e-3;
/// Two starts that settle this soon, and alike, leave no need for more.
constexpr std::size_t plain_iterations = 3;
/// The search for the number of components climbs until this many steps have not bettered BIC.
constexpr std::size_t patience = 2;
/// Small mixtures are cheap to fit, and a pool of this size lets them find small clusters too.
constexpr std::size_t least_pool_rows = 32768;

struct Candidate {
  Gaussians gaussians;
  Convergence convergence;
  double log_likelihood = 0;
};

Candidate improved(const StandardRows& points, const MixtureOptions& options, Gaussians gaussians) {
  Convergence run = run_em(points, options, gaussians);
  const double last = run.log_likelihoods.empty() ? -infinity : run.log_likelihoods.back();
  return {std::move(gaussians), std::move(run), last};
}

/// Where the user gave the means, the rest is what the rows nearest to them suggest.
Gaussians given_start(const StandardRows& points, const MixtureOptions& options) {
  std::vector given(options.components, Gaussian{.mean = std::vector<double>(points.width())});
  overwrite(given, {.means = options.start.means}, points.units());
  Centres centres(given.size());
  std::ranges::transform(given, centres.begin(), &Gaussian::mean);
  given = clusters_round(points, centres, options);
  overwrite(given, options.start, points.units());
  return Gaussians(std::move(given));
}

/// k-means may put two centres in one cluster and one between two others, which EM cannot undo.
/// With centres to spare it misses no cluster, and the pieces are then joined.
std::vector<Gaussian> clusters_from(const StandardRows& points, std::size_t count,
                                    std::size_t spare, const MixtureOptions& options,
                                    Random random) {
  const Centres centres = choose_centres(points, count + spare, options.seeding, random);
  std::vector<Gaussian> clusters = clusters_round(points, centres, options);
  if (spare == 0) return clusters;
  return em_step(points, Gaussians(reduced(std::move(clusters), count)), options).components;
}

Gaussians best_start(const StandardRows& all, std::size_t components,
                     const MixtureOptions& options) {
  Random random(options.seed, components);
  const std::size_t wanted = std::max(least_trial_rows, trial_rows_each * components * all.width());
  const std::optional<StandardRows> sample =
      all.size() > wanted ? std::optional(all.sample(wanted, random)) : std::nullopt;
  const StandardRows& points = sample ? *sample : all;

  MixtureOptions brief = options;
  brief.max_iterations = std::min(options.max_iterations, trial_iterations);
  brief.tolerance = trial_tolerance;
  const std::uint64_t seed = random.bits();
  std::vector<Candidate> trials(components == 1 ? 1 : options.starts);
  const auto try_start = [&](std::size_t i) {
    const bool has_spare = options.seeding == Seeding::k_means && components > 1;
    const std::size_t spare = has_spare ? components * (trials.size() - i) / trials.size() : 0;
    std::vector<Gaussian> clusters =
        clusters_from(points, components, spare, options, Random(seed, i));
    overwrite(clusters, options.start, points.units());
    trials[i] = improved(points, brief, Gaussians(std::move(clusters)));
  };
  const std::size_t early = std::min<std::size_t>(trials.size(), 2);
  for_each_task(early, try_start);
  // Where clusters overlap, EM is slow to settle, and two starts may agree on a poor optimum.
  const auto is_plain = [&](const Candidate& trial) {
    return trial.convergence.converged &&
           trial.convergence.log_likelihoods.size() <= plain_iterations &&
           std::abs(trial.log_likelihood - trials[0].log_likelihood) < trial_tolerance;
  };
  const bool is_settled = options.seeding == Seeding::k_means &&
                          std::ranges::all_of(std::span(trials).first(early), is_plain);
  if (is_settled) trials.resize(early);
  for_each_task(trials.size() - early, [&](std::size_t i) { try_start(early + i); });
  return std::ranges::max_element(trials, {}, &Candidate::log_likelihood)->gaussians;
}

Candidate fit_with(const StandardRows& points, std::size_t components,
                   const MixtureOptions& options) {
  return improved(points, options,
                  options.start.means.empty() ? best_start(points, components, options)
                                              : given_start(points, options));
}

/// Climbs through 1, 2, 3, 4, 6, 9, 13 ... components, and then halves the gaps beside the best.
Candidate fit_by_bic(const StandardRows& points, const MixtureOptions& options) {
  const double rows = points.total_weight();
  const std::size_t rows_each = is_diagonal(options.covariance) ? 2 : points.width() + 1;
  const std::size_t most = std::clamp<std::size_t>(static_cast<std::size_t>(rows) / rows_each, 1,
                                                   options.max_components);
  std::map<std::size_t, double> tried;
  Candidate best;
  const auto betters = [&](std::size_t components) {
    Candidate next = fit_with(points, components, options);
    tried[components] = bic(parameter_count(options.covariance, components, points.width()), rows,
                            next.log_likelihood);
    if (components > 1 && tried[components] >= tried[best.gaussians.size()]) return false;
    best = std::move(next);
    return true;
  };

  for (std::size_t components = 0, failures = 0; components < most && failures < patience;) {
    components = std::min(most, std::max(components + 1, components * 3 / 2));
    failures = betters(components) ? 0 : failures + 1;
  }
  for (;;) {
    const auto place = tried.find(best.gaussians.size());
    const std::size_t here = place->first;
    const std::size_t below = place == tried.begin() ? 0 : here - std::prev(place)->first;
    const std::size_t above = std::next(place) == tried.end() ? 0 : std::next(place)->first - here;
    if (std::max(below, above) < 2) return best;
    betters(below >= above ? here - below / 2 : here + above / 2);
  }
}

}  // namespace

std::size_t pool_rows_for(const MixtureOptions& options, std::size_t width) {
  const std::size_t components =
      options.components > 0 ? options.components : options.max_components;
  return std::max(least_pool_rows,
                  rows_per_parameter * parameter_count(options.covariance, components, width));
}

double bic(std::size_t parameters, double rows, double mean_log_likelihood) {
  return real(parameters) * std::log(rows) - 2 * rows * mean_log_likelihood;
}

MixtureFit fit_mixture(const Batch& rows, const MixtureOptions& options) {
  const StandardRows points(rows, options.covariance == Covariance::spherical);
  Candidate best = options.components == 0 ? fit_by_bic(points, options)
                                           : fit_with(points, options.components, options);
  const double volume = log_volume(points.units());
  for (double& value : best.convergence.log_likelihoods) value -= volume;
  return {Mixture(points.units(), std::move(best.gaussians)), std::move(best.convergence)};
}

}  // namespace densketch
