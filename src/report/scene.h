#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "densketch/finding.h"
#include "picture/picture.h"

namespace densketch::report {

/// What a picture is of: one density, or a before and an after with the same columns.
struct Scene {
  std::vector<Density> densities = {};
  /// One for each of the densities' columns.
  std::vector<std::string> names = {};
  /// The columns to draw, in order; all of them if empty.
  std::vector<std::size_t> columns = {};
  /// Their boxes are in the densities' columns.
  std::vector<Finding> findings = {};
  picture::Style style = {};
  /// If set, gives the densities of two columns, in more detail than their marginals would.
  std::function<std::vector<Density>(std::size_t, std::size_t)> fit_pair = {};

  /// An axis for each column to draw. Those in the boxes come first.
  std::vector<picture::Axis> axes() const;
  /// One for each density.
  std::vector<picture::HeatMap> heat_maps(picture::Axis x, picture::Axis y,
                                          std::size_t cells) const;
};

}  // namespace densketch::report
