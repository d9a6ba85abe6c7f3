#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "densketch/density.h"
#include "picture/axis.h"

// What to draw, whatever draws it. Each function takes one density, or several with the same
// columns that are to be compared, and puts them all on one scale.

namespace densketch::picture {

/// A mark of the axis, as one density has it.
struct Stem {
  double value = 0;
  /// Its share of the rows, and its height up to 1. That is 0 if it is too light to draw.
  double mass = 0;
  double height = 0;
  std::string label = {};
  /// How many characters long the axis must be for the label to clear those of heavier stems.
  double room = 0;
};

/// One column.
struct Curve {
  /// From 0 to 1, for even cells along the axis. The stems' mass is not in them.
  std::vector<double> heights;
  /// One for each of the axis's marks.
  std::vector<Stem> stems;
  /// What a height of 1 stands for, in `unit`. The unit is empty where it has no meaning.
  double top = 1;
  std::string unit;
  /// Such as "0.4% of rows lie off the axis"; empty if too few do to matter.
  std::string remark;
};

std::vector<Curve> curves(std::span<const Density> densities, const Axis& axis, std::size_t cells);

/// The shares of the rows, in per cent, that contours enclose.
inline constexpr std::array<std::size_t, 3> contour_percents = {50, 80, 95};

/// Two columns.
struct HeatMap {
  /// Even cells, a row for each cell of y from the bottom. A shade is the square root of a density,
  /// so that tails can be seen. The peak is 1, and only a point mass's thin stripe can pass it.
  std::vector<double> shades;
  /// The cells at `levels[p]` or above are the fewest that hold p% of the rows.
  std::array<double, 100> levels = {};
  /// False where a column is separate values, across which a contour would mean nothing.
  bool has_contours = true;
};

std::vector<HeatMap> heat_maps(std::span<const Density> densities, const Axis& x, const Axis& y,
                               std::size_t x_cells, std::size_t y_cells);

/// Shades from -1, where rows were lost, to 1, where they were gained.
std::vector<double> difference(const HeatMap& before, const HeatMap& after);

/// At most `count` pairs of positions in `axes`. First come those that depend most on one another
/// or, of two densities, those whose dependence differs most.
std::vector<std::array<std::size_t, 2>> notable_pairs(std::span<const Density> densities,
                                                      std::span<const Axis> axes,
                                                      std::size_t count);

using Colour = std::array<std::uint8_t, 3>;
enum class Background : std::uint8_t { light, dark };

/// Perceptually uniform colours for a shade from 0 to 1, and for a difference from -1 to 1. Zero is
/// close to the background.
Colour shade_colour(double shade, Background background);
Colour difference_colour(double difference, Background background);

}  // namespace densketch::picture
