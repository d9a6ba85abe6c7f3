#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "densketch/batch.h"
#include "estimate/law.h"
#include "estimate/series/lattice.h"
#include "summary/series/summary.h"
#include "summary/tally.h"

namespace densketch {

/// The orthogonal series estimate, as it comes: it may dip below zero, where its logarithm is minus
/// infinity. It is cut off at the box.
class Series {
 public:
  Series() = default;
  explicit Series(const SeriesSummary& summary);

  /// The positive part of a column's own series, for its cdf and quantiles.
  Marginal base_of(std::size_t column, const ColumnTally& tally) const;

  void evaluate(Bases bases, const Batch& points, Scale scale, double* out) const;
  void evaluate(Bases bases, const Axes& grid, double* out) const;

  std::size_t rank() const { return basis().rank(); }
  bool suits(Bases bases) const { return rank() == bases.size(); }
  const Outline& outline() const { return outline_; }
  std::size_t bytes() const { return heights_.values.size() * sizeof(double); }

  template <class Archive>
  void fields(Archive& archive) {
    archive(outline_, heights_.values);
    archive.require(heights_.values.size() == basis().padded_size());

    if constexpr (Archive::reads) heights_.shape.assign(rank(), basis().extent());
  }

 private:
  const Basis& basis() const { return outline_.basis; }
  /// Replaces a dimension's coefficients by the values at these points of a column.
  Lattice at_points(const Lattice& lattice, std::size_t column,
                    std::span<const double> points) const;

  double log_volume() const;

  Outline outline_;
  /// What each of the basis's functions is multiplied by, for a density on the unit cube.
  Lattice heights_;
  /// For `base_of` alone, and so not saved.
  double worth_ = 0;
};

}  // namespace densketch
