#pragma once

#include <cstddef>

#include "base/numbers.h"
#include "densketch/options.h"
#include "summary/warp.h"

namespace densketch {

/// Nodes spaced evenly in a warp of the user's units. Node i is at position i.
struct Axis {
  static constexpr std::size_t min_nodes = 8;
  static constexpr std::size_t max_nodes = 16384;

  Warp warp = {};
  double origin = 0;
  double cell = 1;
  std::size_t nodes = 0;

  double position(double x) const { return (warp(x) - origin) / cell; }
  double value(double position) const { return warp.inverse(origin + position * cell); }
  /// Cells for each of the user's units.
  double slope(double x) const { return warp.slope(x) / cell; }
  double last() const { return real(nodes - 1); }
  Axis shifted(double offset) const {
    return warp.is_linear() ? Axis{warp, origin + offset, cell, nodes}
                            : Axis{warp.shifted(offset), origin, cell, nodes};
  }
  bool covers(Interval range) const {
    return position(range.low) >= 1 && position(range.high) <= last() - 1;
  }
  bool operator==(const Axis&) const = default;

  template <class Archive>
  void fields(Archive& archive) {
    archive(warp, origin, cell, nodes);
    archive.require(cell > 0 && nodes >= min_nodes && nodes <= max_nodes);
  }
};

}  // namespace densketch
