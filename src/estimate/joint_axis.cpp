#include "estimate/joint_axis.h"

#include <algorithm>
#include <numeric>

namespace densketch {

JointAxis::JointAxis(const Dimension& dimension, const Marginal& marginal,
                     std::optional<Curve> residual, std::span<const double> projection)
    : dimension_(dimension), residual_(std::move(residual)), projection_{0.0} {
  for (const double value : dimension.ties.atoms) slots_.push_back(marginal.atom_at(value));
  const double total = std::reduce(projection.begin(), projection.end());
  for (const double mass : projection.first(dimension.axis.nodes)) {
    projection_.push_back(mass / total);
  }
}

std::vector<double> JointAxis::masses(const Marginal& marginal) const {
  const Axis& axis = dimension_.axis;
  std::vector<double> masses(dimension_.extent(), 0.0);
  std::vector<Interval> slot_integrals;
  for (std::size_t k = 0; k < slots_.size(); ++k) {
    const Interval box = slots_[k].box;
    slot_integrals.push_back({marginal.integral(box.low), marginal.integral(box.high)});
    masses[axis.nodes + k] = slot_integrals[k].width();
  }
  const auto mass_below = [&](double x) {
    const double all = residual_ ? residual_->cdf(x) : marginal.integral(x);
    double mass = all;
    for (const Interval slot : slot_integrals)
      mass -= std::min(std::max(all, slot.low), slot.high) - slot.low;
    return mass;
  };

  // The midpoint rule on short pieces, and one more piece for all that lies beyond each end.
  const Interval range = positions();
  const std::size_t pieces = round_up(4 * axis.nodes, block_rows) - 2;
  const double length = range.width() / real(pieces);
  double below = 0;
  for (std::size_t first = 0; first < pieces + 2; first += block_rows) {
    BlockArray<double> middles;
    for (std::size_t i = 0; i < block_rows; ++i) {
      middles[i] = std::clamp(range.low + (real(first + i) - 0.5) * length, range.low, range.high);
    }
    Stencils stencils;
    BlockArray<double> normalisers;
    make_stencils(middles.data(), block_rows, stencils);
    spline_at(projection_.data(), middles.data(), block_rows, normalisers.data());
    for (std::size_t i = 0; i < block_rows; ++i) {
      const double end =
          first + i > pieces ? infinity : axis.value(range.low + real(first + i) * length);
      const double mass = std::max(0.0, mass_below(end) - below);
      below += mass;
      for (std::size_t k = 0; k < 4; ++k) {
        const std::size_t node = static_cast<std::size_t>(stencils.first[i]) + k;
        masses[node] += mass * multiplier(node) * stencils.weights[4 * i + k] / normalisers[i];
      }
    }
  }
  // A node outside the bounds takes nothing, but an empty slab could not be scaled back.
  for (std::size_t i = 0; i < axis.nodes; ++i)
    masses[i] = std::max(masses[i], 1e-5 * multiplier(i));
  for (double& mass : std::span(masses).subspan(axis.nodes)) mass = std::max(mass, 1e-12);
  return masses;
}

void JointAxis::evaluate(const Marginal& marginal, const double* x, std::size_t count, Scale scale,
                         double* densities, Stencils& stencils, double* normalisers) const {
  if (residual_) {
    residual_->density(x, count, densities);
    if (scale == Scale::log) residual_->take_logs(x, count, 1, densities);
  } else {
    marginal.density(x, count, scale, densities);
  }
  BlockArray<double> placed;
  place(dimension_.axis, x, count, positions(), placed.data());
  make_stencils(placed.data(), count, stencils);
  spline_at(projection_.data(), placed.data(), count, normalisers);
  for (std::size_t k = 0; k < slots_.size(); ++k) {
    for (std::size_t i = 0; i < count; ++i) {
      if (!slots_[k].holds(x[i])) continue;
      stencils.first[i] = static_cast<std::int32_t>(dimension_.axis.nodes + k);
      std::ranges::copy(std::array{1.F, 0.F, 0.F, 0.F}, &stencils.weights[4 * i]);
      normalisers[i] = 1;
    }
  }
}

}  // namespace densketch
