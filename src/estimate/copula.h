#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "estimate/marginal.h"
#include "estimate/mixture/mixture.h"
#include "summary/rows.h"

namespace densketch {

/// Joins any number of marginals by a Gaussian mixture g of their normal scores
/// v_j = PhiInverse(F_j(x_j)):  f(x) = g(v) * prod_j f_j(x_j) / phi(v_j).
///
/// It is a change of variables, so f integrates to 1 whatever g is. Its marginals are f_j only as
/// nearly as g's are standard normal.
class Copula {
 public:
  Copula() = default;
  /// The sample must have no gaps.
  Copula(Rows sample, std::span<const Marginal> marginals, std::uint64_t seed);

  void evaluate(std::span<const Marginal> marginals, const Block& points, Scale scale,
                double* out) const;

  std::size_t rank() const { return scores_.width(); }
  std::size_t bytes() const { return scores_.bytes(); }

  template <class Archive>
  void fields(Archive& archive) {
    archive(scores_);
  }

 private:
  Mixture scores_;
};

}  // namespace densketch
