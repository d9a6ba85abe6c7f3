#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "estimate/marginal.h"
#include "summary/rows.h"

namespace densketch {

/// Joins any number of marginals by a normal distribution of their normal scores
/// v_j = PhiInverse(F_j(x_j)):  f(x) = prod_j f_j(x_j) * normal(v; 0, R) / prod_j phi(v_j).
class Copula {
 public:
  Copula() = default;
  Copula(const Rows& sample, std::span<const Marginal> marginals);

  void evaluate(std::span<const Marginal> marginals, const Block& points, Scale scale,
                double* out) const;

  std::size_t rank() const { return columns_; }
  std::size_t bytes() const { return whitener_.size() * sizeof(double); }

  template <class Archive>
  void fields(Archive& archive) {
    archive(columns_, whitener_);
    archive.require(columns_ <= max_columns && whitener_.size() == columns_ * columns_);
  }

 private:
  std::size_t columns_ = 0;
  /// The inverse of R's Cholesky factor, column after column.
  std::vector<double> whitener_;
};

}  // namespace densketch
