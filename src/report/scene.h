#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "densketch/picture.h"

namespace densketch::report {

/// One column's side of the box in which the mass changed.
struct Side {
  std::size_t column = 0;
  Interval values = {};
};

/// What a picture is of: one density, or a before and an after with the same columns.
struct Scene {
  std::vector<Density> densities;
  /// One for each of the densities' columns.
  std::vector<std::string> names;
  /// The columns to draw, in order; all of them if empty.
  std::vector<std::size_t> columns = {};
  std::vector<Side> box = {};
  picture::Style style = {};

  /// An axis for each column to draw. Those of the box come first.
  std::vector<picture::Axis> axes() const;
};

}  // namespace densketch::report
