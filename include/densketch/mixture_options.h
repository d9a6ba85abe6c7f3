#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace densketch {

enum class Covariance : std::uint8_t {
  full,
  /// One full matrix that every component shares.
  tied,
  diagonal,
  /// One variance a component, the same in every column.
  spherical,
};

/// How the first means are chosen.
enum class Seeding : std::uint8_t {
  /// k-means, from k-means++ centres. It finds more clusters than are wanted, and joins some.
  k_means,
  /// The k-means++ centres as they are.
  k_means_plus_plus,
  random_rows,
};

/// A mixture's components, one after another. Each has a weight, a mean of d values, and a
/// covariance: d x d values if it is full or tied, and otherwise the d on its diagonal.
struct MixtureParameters {
  std::vector<double> weights = {};
  std::vector<double> means = {};
  std::vector<double> covariances = {};
};

struct MixtureOptions {
  /// 0 chooses by BIC, from 1 to `max_components`.
  std::size_t components = 0;
  std::size_t max_components = 32;
  Covariance covariance = Covariance::full;
  /// EM stops when an iteration moves the mean log likelihood by less than this.
  double tolerance = 1e-4;
  std::size_t max_iterations = 200;
  /// Each start has a short run on a sample of the rows, and the best goes on to all of them.
  std::size_t starts = 4;
  Seeding seeding = Seeding::k_means;
  /// Added to every variance, in the data's units. If unset, it follows each column's spread.
  std::optional<double> ridge = {};
  /// Where EM starts, if `components` is given. Any part may be left empty.
  MixtureParameters start = {};
  std::uint64_t seed = 0;
};

/// How a run of EM went.
struct Convergence {
  bool converged = false;
  /// The mean log likelihood of a row before each iteration.
  std::vector<double> log_likelihoods = {};
};

}  // namespace densketch
