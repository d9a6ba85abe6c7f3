#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "densketch/answers.h"
#include "densketch/batch.h"
#include "densketch/options.h"

namespace densketch {

inline constexpr std::size_t max_grid_points = std::size_t{1} << 26;

class Model;

/// A fitted density, in the user's units. It never changes, so threads may share it.
///
/// Questions about one column are answered from that column's own fine grid, and cost little. How
/// the columns depend on one another is estimated when it is first needed.
class Density {
 public:
  std::size_t columns() const { return specs_->size(); }
  const std::vector<ColumnSpec>& specs() const { return *specs_; }
  /// The same density, with one new name for each column.
  Density renamed(std::span<const std::string> names) const;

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
  std::vector<PointMass> point_masses(std::size_t column) const;
  /// The spacing of a discrete column's values, or 0.
  double step(std::size_t column) const;

  /// That all the conditions hold.
  double probability(std::span<const Condition> conditions) const;
  /// The probability of each cell between the `edges`, which rise along each column. A cell has its
  /// lower edge, and the last has both. The last column varies fastest.
  void masses(const Axes& edges, std::span<double> out) const;

  /// The density of these columns, in this order.
  Density marginal(std::span<const std::size_t> columns) const;
  /// The same density, whose questions about a few columns are quicker and rougher: they go to the
  /// model of all columns, as in a frozen sketch, and not to one of those alone.
  Density rough() const;
  /// The density of the other columns, among the rows that meet the conditions.
  Density conditional(std::span<const Condition> conditions) const;

  Moments moments() const;
  /// The peaks that stand clear of their surroundings, the heaviest first.
  std::vector<Mode> modes() const;
  Region highest_density_region(double mass) const;

  /// Fills `rows`, row after row, with draws from number `first` on of the seed's endless sequence.
  void sample(std::span<double> rows, std::uint64_t seed = 0, std::uint64_t first = 0) const;
  /// Writes a value for each row. It is called from the caller's thread.
  using RowFunction = std::function<void(const Batch& rows, std::span<double> out)>;
  Expectation expectation(const RowFunction& function, std::uint64_t draws = 100'000,
                          std::uint64_t seed = 0) const;

  /// For the library's own classes.
  const Model& model() const { return *model_; }

 private:
  friend class Sketch;
  Density(std::shared_ptr<const Model> model, std::vector<ColumnSpec> specs, int threads);
  Density over(Model model, std::span<const std::size_t> columns) const;

  std::shared_ptr<const Model> model_;
  std::shared_ptr<const std::vector<ColumnSpec>> specs_;
  int threads_;
};

}  // namespace densketch
