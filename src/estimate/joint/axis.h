#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "estimate/marginal.h"
#include "estimate/spline.h"

namespace densketch {

/// An entry along one dimension of a joint table, and what it is multiplied by.
struct Part {
  std::size_t entry;
  double share;
};
using Parts = std::vector<Part>;

/// One dimension of a joint density, which shares a fine one-column density f among the entries of
/// a coarse table. At x, node i takes the part m_i B(t - i) / G(t) of f(x), where t is the position
/// of x, B the cubic B-spline, m the table's projection, and G = sum_i m_i B(t - i). Inside an
/// atom's box, its slot takes all.
///
/// f is the column's marginal; or, if the dimension is sheared, the density of what is left.
class JointAxis {
 public:
  JointAxis() = default;
  JointAxis(const Dimension& dimension, const Marginal& marginal, std::optional<Curve> residual,
            std::span<const double> projection);

  const Dimension& dimension() const { return dimension_; }

  /// Null unless the dimension is sheared.
  const Curve* residual() const { return residual_ ? &*residual_ : nullptr; }
  const std::vector<Atom>& slots() const { return slots_; }
  /// For when the shear subtracts a constant. Its base must then be the residual, shifted alike.
  JointAxis unsheared(double shift) const;

  /// The entries that take f at a value, already sheared, and their B / G.
  Parts parts_at(double x) const;
  /// For a block of positions: the entries that take f, and G.
  void stencils_at(const double* positions, std::size_t count, Stencils& stencils,
                   double* normalisers) const;

  /// For a block of values, already sheared: f, the entries that take it, and G.
  void evaluate(const Marginal& marginal, const double* x, std::size_t count, Scale scale,
                double* densities, Stencils& stencils, double* normalisers) const;

  /// Beyond these positions a stencil would leave the nodes, so the last one holds from there on.
  Interval positions() const { return {1, dimension_.axis.last() - 1 - 1e-9}; }
  /// m_i for a node, and 1 for a slot.
  double multiplier(std::size_t entry) const {
    return entry < dimension_.axis.nodes ? projection_[entry + 1] : 1;
  }

  template <class Archive>
  void fields(Archive& archive) {
    archive(dimension_, residual_, slots_, projection_);
    archive.require(slots_.size() == dimension_.ties.atoms.size() &&
                    projection_.size() == dimension_.axis.nodes + 1);
    archive.require(residual_.has_value() != dimension_.shear.empty());
  }

 private:
  Dimension dimension_;
  std::optional<Curve> residual_;
  std::vector<Atom> slots_;
  /// m, as `spline_at` takes it.
  std::vector<double> projection_;
};

}  // namespace densketch
