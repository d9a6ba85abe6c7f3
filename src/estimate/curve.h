#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "summary/axis.h"

namespace densketch {

/// The density beyond one end of a curve: mass * scale / (scale + distance)^2, cut off at `reach`.
/// It is heavy, so that no new row is impossible and farther always means less likely.
struct Tail {
  double edge = 0;
  double mass = 0;
  double scale = 1;
  double reach = infinity;

  double log_density(double distance) const;
  /// The mass beyond a distance, and its inverse.
  double beyond(double distance) const;
  double distance_with(double mass_beyond) const;

  template <class Archive>
  void fields(Archive& archive) {
    archive(edge, mass, scale, reach);
  }
};

/// What to multiply the mass in a short interval by.
using Reweighting = std::function<double(Interval)>;

/// A smooth density of one variable: a cubic spline along an axis, between two tails.
class Curve {
 public:
  Curve() = default;
  /// Takes a coefficient for each node from -1 to nodes + 1, and tails, all in the same unit of
  /// mass. It scales them to a total of 1, and sets each tail's scale to meet the spline.
  Curve(Axis axis, std::vector<double> coefficients, Tail low, Tail high);
  /// From the masses of equal steps of `body`, outside which it is zero.
  static Curve of_masses(Interval body, std::span<const double> masses);

  Curve shifted(double offset) const;
  /// Also gives the mass that the product had, before it was scaled to 1.
  std::pair<Curve, double> reweighted(const Reweighting& factor) const;

  /// For a block of values, padded as a `Block`'s are.
  void density(const double* x, std::size_t count, double* out) const;
  /// Turns densities at `x`, of which this curve is a `share`, into their logarithms. Those that
  /// underflowed in a tail are worked out again.
  void take_logs(const double* x, std::size_t count, double share, double* densities) const;

  double cdf(double x) const;
  void cdf(const double* x, std::size_t count, double* out) const;
  double quantile(double p) const;
  void quantile(const double* p, std::size_t count, double* out) const;
  /// Where the tails begin.
  Interval body() const { return {low_.edge, high_.edge}; }
  Interval bounds() const { return {low_.edge - low_.reach, high_.edge + high_.reach}; }
  /// The greatest density, to within a cell.
  double peak() const;
  std::size_t bytes() const { return (coefficients_.size() + areas_.size()) * sizeof(double); }

  template <class Archive>
  void fields(Archive& archive) {
    archive(axis_, coefficients_, low_, high_);
    archive.require(coefficients_.size() == axis_.nodes + 3);
    if constexpr (Archive::reads) integrate();
  }

 private:
  double log_tail(double x) const;
  /// For a probability that falls in a tail.
  std::optional<double> tail_quantile(double p) const;
  double position_of(double x) const;
  /// The node that starts the cell in which the spline's integral reaches this.
  std::int32_t node_below(double wanted) const;
  /// The spline's height at a position, and its integral up to there.
  double height(double position) const;
  double area(double position) const;
  void sum_areas();
  void integrate();

  Axis axis_;
  std::vector<double> coefficients_;
  Tail low_;
  Tail high_;
  /// Derived: the integral up to each node, then infinity; and the positions where the tails begin.
  std::vector<double> areas_;
  Interval support_;
  Interval tail_masses_;
  /// What the cdf exceeds the spline's integral by.
  double start_ = 0;
  double steps_per_area_ = 0;
  /// For equal steps of the integral, the node where each starts. It shortens a quantile's search.
  std::vector<std::uint16_t> guide_;
};

}  // namespace densketch
