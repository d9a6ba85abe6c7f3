#pragma once

#include <optional>
#include <span>
#include <vector>

#include "estimate/copula.h"
#include "estimate/joint.h"
#include "estimate/mixture/mixture.h"
#include "summary/summary.h"

namespace densketch {

/// A fitted density: a marginal for each column and, for several, how they depend on one another.
/// A mixture is a whole density by itself, and its marginals serve only for cdf and quantiles.
class Model {
 public:
  static Needs needs(Method method, std::size_t columns);

  Model() = default;
  /// The summary must be settled, and every column must have a value.
  Model(const Summary& summary, const Tally& tally, std::span<const ColumnSpec> columns,
        const Options& options);

  void evaluate(const Batch& points, Scale scale, double* out) const;
  void evaluate(const Axes& grid, double* out) const;

  std::span<const Marginal> marginals() const { return marginals_; }
  /// An interval of a column that shows the bulk of the density.
  Interval view(std::size_t column) const;
  std::size_t bytes() const;

  template <class Archive>
  void fields(Archive& archive) {
    archive(marginals_, joint_, copula_, mixture_);
    archive.require(marginals_.size() == rank());
  }

 private:
  std::size_t rank() const;
  /// `out` is padded as a block is.
  void evaluate(const Block& points, Scale scale, double* out) const;

  std::vector<Marginal> marginals_;
  std::optional<Joint> joint_;
  std::optional<Copula> copula_;
  std::optional<Mixture> mixture_;
};

}  // namespace densketch
