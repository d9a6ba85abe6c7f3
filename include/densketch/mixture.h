#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "densketch/batch.h"
#include "densketch/error.h"
#include "densketch/mixture_options.h"

namespace densketch {

struct MixtureFit;

/// How well a mixture explains some rows. A row of weight 2 counts as two.
struct MixtureScore {
  double mean_log_likelihood = 0;
  double bic = 0;
  double aic = 0;
};

/// A fitted mixture. It holds no rows and never changes, so threads may share it.
class FittedMixture {
 public:
  std::size_t components() const;
  MixtureParameters parameters() const;
  /// The inverse of each covariance's lower Cholesky factor, laid out as the covariances are.
  std::vector<double> whiteners() const;
  const Convergence& convergence() const;

  /// One result a row: its log density, or its likeliest component.
  void logpdf(const Batch& rows, std::span<double> out) const;
  void predict(const Batch& rows, std::span<std::int64_t> out) const;
  /// The probability of each component, row after row.
  void responsibilities(const Batch& rows, std::span<double> out) const;
  MixtureScore score(const Batch& rows) const;

  /// Draws a new row for each label, row after row, and sets the label to its component.
  void sample(std::uint64_t seed, std::span<double> rows, std::span<std::int64_t> labels) const;

 private:
  friend class GaussianMixture;
  FittedMixture(std::shared_ptr<const MixtureFit> fit, Covariance covariance, int threads);

  std::shared_ptr<const MixtureFit> fit_;
  Covariance covariance_;
  int threads_;
};

/// Learns a Gaussian mixture by EM, from rows in memory or from a stream.
///
/// Values must be finite. Bad input throws `Error` and leaves the object as it was.
class GaussianMixture {
 public:
  /// `memory` caps the bytes of the random pool of rows that `update` and `merge` work with.
  explicit GaussianMixture(std::size_t columns, const MixtureOptions& options = {},
                           std::size_t memory = 64'000'000);
  GaussianMixture(const GaussianMixture& other);
  GaussianMixture(GaussianMixture&& other) noexcept;
  GaussianMixture& operator=(GaussianMixture other) noexcept;
  ~GaussianMixture();

  /// Forgets any earlier rows, and fits every one of these.
  void fit(const Batch& rows);
  /// Both add to the pool, and leave the fitting to the next call of `fitted`.
  void update(const Batch& rows);
  void merge(const GaussianMixture& other);
  FittedMixture fitted();

  /// 0, the default, uses every core. The results are the same with any number.
  void set_threads(int threads);

  /// The bytes include the pool, which is real rows.
  std::string to_bytes() const;
  static GaussianMixture from_bytes(std::string_view bytes);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace densketch
