#pragma once

#include <span>
#include <vector>

#include "base/buffer.h"
#include "densketch/batch.h"
#include "estimate/field.h"
#include "estimate/joint/shares.h"
#include "estimate/law.h"

namespace densketch {

/// The wavelet density of two to four columns. Fine one-column densities give it its edges, peaks
/// and tails, and the joint grid, which is far coarser, need only say how the columns depend on
/// one another:
///
///     f(x) = prod_j f_j(x_j) / G_j(t_j)  *  sum_i table[i] prod_j B(t_j - i_j)
///
/// See `JointAxis` for the terms. The table is scaled so that f has the marginals f_j.
class Joint {
 public:
  Joint() = default;
  Joint(const Frame& layout, const Field& counts, Bases bases);

  void evaluate(Bases bases, const Batch& points, Scale scale, double* out) const;
  /// The same densities, far sooner: the table is summed along one dimension at a time.
  void evaluate(Bases bases, const Axes& grid, double* out) const;
  void masses(Bases bases, const Axes& edges, double* out) const;
  Drawer drawer(Bases bases) const;
  std::optional<Joint> marginal(Bases bases, std::span<const std::size_t> columns) const;
  std::optional<Conditioned<Joint>> conditional(Bases bases,
                                                std::span<const Restriction> restrictions) const;

  bool suits(Bases bases) const { return rank() == bases.size(); }
  std::size_t rank() const { return axes_.size(); }
  bool is_sheared(std::size_t column) const { return !axes_[column].dimension().shear.empty(); }
  std::size_t bytes() const { return table_.size() * sizeof(float); }

  template <class Archive>
  void fields(Archive& archive) {
    archive(axes_);
    const Frame layout = frame();
    archive.require(layout.is_valid());
    archive.sparse(table_, layout.size(), padding(layout));
  }

 private:
  class GridWalk;

  void evaluate(Bases bases, const Block& points, Scale scale, double* out) const;
  std::vector<Shares> shares(Bases bases) const;
  /// Keeps some dimensions, in this order, and sums the table along the others with the weights of
  /// their `parts`; where those are empty, over the whole line. The result has mass 1.
  Joint summed(std::span<const Shares> shares, std::vector<Parts> parts,
               std::span<const std::size_t> kept) const;
  Frame frame() const;
  std::vector<std::size_t> strides() const;
  /// A slot's stencil reaches three entries past it, with weight zero.
  static std::size_t padding(const Frame& frame) { return 3 * frame.diagonal(); }

  std::vector<JointAxis> axes_;
  Buffer<float> table_;
};

}  // namespace densketch
