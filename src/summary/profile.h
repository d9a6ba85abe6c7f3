#pragma once

#include <span>
#include <vector>

#include "summary/warp.h"

namespace densketch {

/// A histogram of a sample whose bins hold about equal shares: a rough picture of where the data
/// are dense, at any scale.
class Profile {
 public:
  /// Repeats of a value count once, since no cell is fine enough to resolve them.
  explicit Profile(std::vector<double> sorted);

  /// How many times denser than its average over `length` the sample typically is, after a warp.
  /// A normal sample on a window of 9 deviations scores about 3.
  double crowding(const Warp& warp, double length) const;

  /// A focus for each separate dense region, the densest first.
  std::vector<Focus> foci() const;

 private:
  double density(std::size_t bin) const { return shares_[bin] / (edges_[bin + 1] - edges_[bin]); }

  std::vector<double> edges_;
  std::vector<double> shares_;
};

/// The exponential of a sorted sample's differential entropy: the width of a uniform law that is as
/// spread out. Gaps and outliers hardly count.
double effective_width(std::span<const double> sorted);

}  // namespace densketch
