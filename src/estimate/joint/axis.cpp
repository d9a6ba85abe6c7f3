#include "estimate/joint/axis.h"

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

JointAxis JointAxis::unsheared(double shift) const {
  JointAxis plain = *this;
  plain.dimension_.shear.clear();
  plain.dimension_.axis = dimension_.axis.shifted(shift);
  plain.residual_.reset();
  return plain;
}

Parts JointAxis::parts_at(double x) const {
  for (std::size_t k = 0; k < slots_.size(); ++k) {
    if (slots_[k].holds(x)) return {{dimension_.axis.nodes + k, 1}};
  }
  std::array<double, max_lanes> places{};
  std::array<double, max_lanes> normalisers{};
  const double position = dimension_.axis.position(x);
  places.fill(position > positions().low ? std::min(position, positions().high) : positions().low);
  Stencils stencils;
  stencils_at(places.data(), 1, stencils, normalisers.data());
  Parts parts(4);
  for (std::size_t k = 0; k < parts.size(); ++k) {
    parts[k] = {static_cast<std::size_t>(stencils.first[0]) + k,
                stencils.weights[k] / normalisers[0]};
  }
  return parts;
}

void JointAxis::stencils_at(const double* positions, std::size_t count, Stencils& stencils,
                            double* normalisers) const {
  make_stencils(positions, count, stencils);
  spline_at(projection_.data(), positions, count, normalisers);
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
  stencils_at(placed.data(), count, stencils, normalisers);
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
