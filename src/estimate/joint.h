#pragma once

#include <span>
#include <vector>

#include "base/buffer.h"
#include "densketch/batch.h"
#include "estimate/joint_axis.h"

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
  /// `copies` is `copies_per_row`.
  Joint(const Grid& grid, double copies, std::span<const Marginal> marginals);

  void evaluate(std::span<const Marginal> marginals, const Block& points, Scale scale,
                double* out) const;
  /// The same densities, far sooner: the table is summed along one dimension at a time.
  void evaluate(std::span<const Marginal> marginals, const Axes& grid, double* out) const;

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

  Frame frame() const;
  std::vector<std::size_t> strides() const;
  /// A slot's stencil reaches three entries past it, with weight zero.
  static std::size_t padding(const Frame& frame) { return 3 * frame.diagonal(); }

  std::vector<JointAxis> axes_;
  Buffer<float> table_;
};

}  // namespace densketch
