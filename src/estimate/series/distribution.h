#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "densketch/options.h"

namespace densketch {

/// The distribution function of a curve that may dip below zero: the integral of its positive part
/// over a range, scaled to end at 1.
class Distribution {
 public:
  Distribution() = default;
  /// `heights` are at the middles of equal steps of the range.
  Distribution(Interval range, std::span<const double> heights);

  double cdf(double x) const;
  double quantile(double p) const;
  std::size_t bytes() const { return levels_.size() * sizeof(double); }

  template <class Archive>
  void fields(Archive& archive) {
    archive(range_.low, range_.high, levels_);
    archive.require(range_.width() >= 0 && levels_.size() >= 2);
  }

 private:
  Interval range_;
  /// The cdf at the ends of the steps. It is linear between them.
  std::vector<double> levels_;
};

}  // namespace densketch
