#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "densketch/mixture_options.h"
#include "estimate/chances.h"

namespace densketch {

constexpr bool is_diagonal(Covariance kind) {
  return kind == Covariance::diagonal || kind == Covariance::spherical;
}

/// The free parameters of a mixture.
std::size_t parameter_count(Covariance kind, std::size_t components, std::size_t width);

/// One component of a mixture.
struct Gaussian {
  double weight = 0;
  std::vector<double> mean = {};
  /// The whole matrix, or only its diagonal.
  std::vector<double> covariance = {};

  bool is_diagonal() const { return covariance.size() == mean.size(); }
  double& variance(std::size_t column) {
    return covariance[is_diagonal() ? column : column * (mean.size() + 1)];
  }
  /// The row and the column that an entry of `covariance` lies in.
  std::pair<std::size_t, std::size_t> place_of(std::size_t entry) const {
    return {is_diagonal() ? entry : entry / mean.size(), entry % mean.size()};
  }

  template <class Archive>
  void fields(Archive& archive) {
    archive(weight, mean, covariance);
    archive.require(is_diagonal() || covariance.size() == mean.size() * mean.size());
  }
};

/// A component in the form that is quick to evaluate:
///
///     log(weight * density(x)) = log_peak - |matrix x + shift|^2 / 2
struct Whitener {
  /// The inverse of the covariance's Cholesky factor, row after row, or only its diagonal. The
  /// whole matrix and the shift have a row of zeros added if that makes their rows even.
  std::vector<double> matrix;
  std::vector<double> shift;
  double log_peak = 0;
};

/// The components of a mixture, in standard units, ready to evaluate.
class Gaussians {
 public:
  Gaussians() = default;
  /// A covariance that is singular, or nearly so, is widened until it can be factored.
  explicit Gaussians(std::vector<Gaussian> components);

  std::size_t size() const { return components_.size(); }
  std::size_t width() const { return components_[0].mean.size(); }
  bool is_diagonal() const { return components_[0].is_diagonal(); }
  const std::vector<Gaussian>& components() const { return components_; }
  const Whitener& whitener(std::size_t component) const { return whiteners_[component]; }

  /// Draws a block of points. A point's lead, a uniform number, chooses its component: its label.
  void draw(const double* leads, Chances& chances, DrawnBlock block,
            BlockArray<std::uint32_t>& labels) const;

  template <class Archive>
  void fields(Archive& archive) {
    archive(components_);
    archive.require(size() > 0 && width() > 0);
    for (const Gaussian& component : components_) {
      archive.require(component.mean.size() == width() && component.is_diagonal() == is_diagonal());
    }
    if constexpr (Archive::reads) *this = Gaussians(std::move(components_));
  }

 private:
  std::vector<Gaussian> components_;
  std::vector<Whitener> whiteners_;
};

}  // namespace densketch
