#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "estimate/mixture/gaussians.h"
#include "estimate/mixture/standard_rows.h"

namespace densketch {

/// A Gaussian mixture in the user's units. Its components stay in standard ones, where a variance
/// neither overflows nor underflows.
class Mixture {
 public:
  /// What is known of some consecutive rows.
  struct Posterior {
    std::size_t first_row = 0;
    std::span<const double> log_densities;
    const double* shares = nullptr;

    double responsibility(std::size_t row, std::size_t component) const {
      return shares[component * chunk_rows + row];
    }
  };

  Mixture() = default;
  Mixture(std::vector<Unit> units, Gaussians gaussians);

  /// Calls `visit` for every part of the rows, from several threads. A missing value gives NaN.
  void evaluate(const Batch& rows, const std::function<void(const Posterior&)>& visit) const;
  void log_density(const Batch& rows, double* out) const;
  /// As `Gaussians::draw`, in the user's units. Returns the labels.
  BlockArray<std::uint32_t> draw(const double* leads, Chances& chances, DrawnBlock block) const;
  /// One new row for each label, row after row. A label is the component that the row came from.
  void sample(std::uint64_t seed, double* rows, std::span<std::int64_t> labels) const;

  /// Drops the components that hold only a few of the `rows` that it was fitted to. Their means
  /// would give those rows away.
  Mixture anonymous(std::size_t rows) const;

  std::size_t size() const { return gaussians_.size(); }
  std::size_t width() const { return units_.size(); }
  const std::vector<Unit>& units() const { return units_; }
  const Gaussians& gaussians() const { return gaussians_; }
  MixtureParameters parameters() const;
  /// The inverses of the covariances' Cholesky factors, laid out as the covariances are.
  std::vector<double> whiteners() const;
  std::size_t bytes() const;

  template <class Archive>
  void fields(Archive& archive) {
    archive(units_, gaussians_);
    archive.require(units_.size() == gaussians_.width());
  }

 private:
  std::vector<Unit> units_;
  Gaussians gaussians_;
};

/// Replaces the parts of `components` that are given, taking them to standard units.
void overwrite(std::vector<Gaussian>& components, const MixtureParameters& given,
               std::span<const Unit> units);

}  // namespace densketch
