#pragma once

#include <optional>
#include <span>
#include <vector>

#include "estimate/copula.h"
#include "estimate/joint.h"
#include "estimate/mixture/mixture.h"
#include "estimate/series/series.h"
#include "summary/summary.h"

namespace densketch {

/// A fitted density: a marginal for each column and, for several, how they depend on one another.
/// A mixture is a whole density by itself, and its marginals serve only for cdf and quantiles.
/// A series needs no marginals at all.
class Model {
 public:
  static Needs needs(Method method, std::size_t columns);

  Model() = default;
  explicit Model(Series series) : series_(std::move(series)) {}
  /// The summary must be settled, and every column must have a value.
  Model(const Summary& summary, const Tally& tally, std::span<const ColumnSpec> columns,
        const Options& options);

  void evaluate(const Batch& points, Scale scale, double* out) const;
  void evaluate(const Axes& grid, double* out) const;

  double cdf(std::size_t column, double x) const;
  double quantile(std::size_t column, double p) const;

  std::size_t rank() const;
  const std::optional<Series>& series() const { return series_; }
  /// An interval of a column that shows the bulk of the density.
  Interval view(std::size_t column) const;
  std::size_t bytes() const;

  template <class Archive>
  void fields(Archive& archive) {
    archive(marginals_, joint_, copula_, mixture_, series_);
    archive.require(marginals_.size() == (series_ ? 0 : rank()));
  }

 private:
  /// `out` is padded as a block is.
  void evaluate(const Block& points, Scale scale, double* out) const;

  std::vector<Marginal> marginals_;
  std::optional<Joint> joint_;
  std::optional<Copula> copula_;
  std::optional<Mixture> mixture_;
  std::optional<Series> series_;
};

}  // namespace densketch
