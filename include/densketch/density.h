#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "densketch/batch.h"
#include "densketch/options.h"

namespace densketch {

inline constexpr std::size_t max_grid_points = std::size_t{1} << 26;

class Model;

/// A fitted density, in the user's units. It never changes, so threads may share it.
class Density {
 public:
  std::size_t columns() const;

  /// One result a row. A row with a missing value gives NaN.
  void pdf(const Batch& points, std::span<double> out) const;
  void logpdf(const Batch& points, std::span<double> out) const;

  /// Evenly spaced points, `points` a column. A side of `box` that is absent or infinite is set to
  /// cover the data, far outliers aside. Refuses more than `max_grid_points` in all.
  Axes axes(std::size_t points, std::span<const Interval> box = {}) const;
  void pdf(const Axes& axes, std::span<double> out) const;

  /// P(X <= x) for one column, and its inverse. Both stay within the range of the data.
  void cdf(std::size_t column, std::span<const double> x, std::span<double> out) const;
  void quantile(std::size_t column, std::span<const double> p, std::span<double> out) const;

 private:
  friend class Sketch;
  Density(std::shared_ptr<const Model> model, int threads);

  std::shared_ptr<const Model> model_;
  int threads_;
};

}  // namespace densketch
