#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "picture/axis.h"

namespace densketch::picture {

/// Carries mass onto the even cells of an axis. It is measured in cells that are much the same, but
/// for one round each mark and one across each gap.
class Gauge {
 public:
  /// `blur` is a standard deviation, as a share of the axis.
  Gauge(std::span<const Density> densities, const Axis& axis, std::size_t cells, double blur);

  /// The edges of the cells in which to measure, on the continuous scale of the densities' laws.
  const std::vector<double>& edges() const { return edges_; }

  /// The column's mass in each even cell, averaged, without that of the marks.
  std::vector<double> smooth_part(const Density& density) const;
  /// The same of masses that were measured in other rows, with each mark as a stripe.
  std::vector<double> striped(std::span<const double> measured) const;
  /// Whether an even cell has a mark that is narrower than itself.
  bool is_thin_stripe(std::size_t cell) const;

 private:
  std::size_t cell_at(double position) const { return picture::cell_at(position, cells_); }
  std::span<double> stripe_of(const Axis::Mark& mark, std::span<double> cells) const;
  std::vector<double> spread(std::span<const double> measured) const;
  std::vector<double> blurred(std::vector<double> masses) const;

  const Axis& axis_;
  std::size_t cells_;
  std::vector<double> edges_;
  /// Where each edge lies, in even cells, and which measured cell each mark has.
  std::vector<double> places_;
  std::vector<std::size_t> mark_cells_;
  std::vector<double> kernel_;
};

/// The ends of the data at which a density stops short. The others are infinite.
Interval walls_of(std::span<const Density> densities, const Axis& axis);

/// The least blur that leaves a curve with few enough peaks for the eye to follow.
double calm_blur(const Density& density, const Axis& axis);

}  // namespace densketch::picture
