#pragma once

#include <vector>

#include "densketch/answers.h"
#include "estimate/model.h"

// What any model can be asked, through its draws and densities alone.

namespace densketch {

Moments moments_of(const Model& model);
std::vector<Mode> modes_of(const Model& model);
Region highest_density_region(const Model& model, double mass);

/// Evenly spread draws, row after row, and their log densities.
struct Survey {
  Survey(const Model& model, std::size_t count);

  std::span<const double> row(std::size_t i) const { return {&rows[i * width], width}; }

  std::size_t width;
  std::vector<double> rows;
  std::vector<double> heights;
};

/// The log density at points that are given row after row.
std::vector<double> heights_at(const Model& model, std::span<const double> rows);

}  // namespace densketch
