#pragma once

#include <cstdint>
#include <optional>

#include "estimate/law.h"
#include "estimate/mixture/mixture.h"
#include "summary/rows.h"

namespace densketch {

/// A Gaussian mixture g as a law: of the values themselves, or of their normal scores
/// v_j = PhiInverse(F_j(x_j)) under the bases. That is a copula:
///
///     f(x) = g(v) * prod_j f_j(x_j) / phi(v_j)
///
/// It is a change of variables, so f integrates to 1 whatever g is. Its marginals are f_j only as
/// nearly as g's are standard normal.
class MixtureLaw {
 public:
  MixtureLaw() = default;
  /// The components must have full covariances.
  MixtureLaw(Mixture mixture, bool is_copula)
      : mixture_(std::move(mixture)), is_copula_(is_copula) {}

  void evaluate(Bases bases, const Batch& points, Scale scale, double* out) const;
  void masses(Bases bases, const Axes& edges, double* out) const;
  Drawer drawer(Bases bases) const;
  std::optional<MixtureLaw> marginal(Bases bases, std::span<const std::size_t> columns) const;
  std::optional<Conditioned<MixtureLaw>> conditional(
      Bases bases, std::span<const Restriction> restrictions) const;

  bool is_copula() const { return is_copula_; }
  bool suits(Bases bases) const { return mixture_.width() == bases.size(); }
  std::size_t bytes() const { return mixture_.bytes(); }

  template <class Archive>
  void fields(Archive& archive) {
    archive(mixture_, is_copula_);
    archive.require(mixture_.width() == 1 || !mixture_.gaussians().is_diagonal());
  }

 private:
  /// Where a value lies for the mixture's components.
  double coordinate(Bases bases, std::size_t column, double x) const;

  Mixture mixture_;
  bool is_copula_ = false;
};

Rows normal_scores(Rows rows, Bases bases);

}  // namespace densketch
