#include "estimate/walls.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "base/numbers.h"
#include "estimate/filter.h"

namespace densketch {
namespace {

/// With fewer rows, a steep slope cannot be told from a wall.
constexpr double least_rows = 40;
/// Binning blurs the first cells, so a test looks at this many or more.
constexpr double least_cells = 4;
/// How many standard errors of chance a test allows.
constexpr double allowance = 2.4;
/// Half the lean of a density that rises from nothing.
constexpr double most_lean = 1.0 / 12;
/// A wall's slope is measured on this power of the rows, and changes its image by at most e to the
/// second.
constexpr double slope_rows_power = 0.85;
constexpr double most_tilt = 1.5;

/// The rows nearest to a wall: how many, how far they reach, and how they lean.
struct Nearest {
  Nearest(std::span<const float> counts, double position, double wanted_rows) {
    double total_distance = 0;
    for (auto node = static_cast<std::size_t>(position);
         node < counts.size() && (rows < wanted_rows || reach < least_cells); ++node) {
      rows += counts[node];
      total_distance += counts[node] * (real(node) - position);
      reach = real(node) + 0.5 - position;
    }
    lean = total_distance / (rows * reach) - 0.5;
  }

  double chance() const { return allowance / std::sqrt(12 * rows); }

  double rows = 0;
  double reach = 0;
  /// Their mean distance as a share of the reach, less a half. It is 0 for an even density, and
  /// 1/6 or more for one that rises from nothing.
  double lean = 0;
};

}  // namespace

bool presses_against(std::span<const float> counts, double position) {
  const double rows = totals_of(counts).sum;
  if (rows < least_rows) return false;
  return std::ranges::all_of(std::array{0.25, 1.0, 4.0}, [&](double multiple) {
    const Nearest nearest(counts, position, std::max(6.0, multiple * std::sqrt(rows)));
    return nearest.lean < std::max(most_lean, nearest.chance());
  });
}

void mirror(std::span<float> counts, double position, double length) {
  position = std::clamp(position, 1.0, real(counts.size() - 3));
  const std::vector<float> original(counts.begin(), counts.end());
  // A plain image would meet a sloping density in a cusp. So it is tilted to carry on the slope,
  // as far as the slope was measured, by as much as chance cannot explain.
  const double rows = totals_of(counts).sum;
  const Nearest nearest(counts, position, std::pow(rows, slope_rows_power));
  const double doubt = std::min(1.0, std::pow(nearest.chance() / nearest.lean, 2));
  const double tilt =
      rows < least_rows ? 0 : std::clamp(-24 * nearest.lean * (1 - doubt), -most_tilt, most_tilt);
  for (std::size_t node = 0; node < counts.size(); ++node) {
    const double image = 2 * position - real(node);
    const double faded = (real(node) - position) / length;
    if (original[node] == 0 || faded >= 1 || image < 0 || image >= real(counts.size() - 1))
      continue;
    const double root = faded > 0.5 ? std::sin(std::numbers::pi * faded) : 1;
    const double mass = original[node] * root * root *
                        std::exp(tilt * std::tanh((real(node) - position) / nearest.reach));
    const auto below = static_cast<std::size_t>(image);
    counts[below] += static_cast<float>(mass * (real(below + 1) - image));
    counts[below + 1] += static_cast<float>(mass * (image - real(below)));
  }
  // A wall between nodes leaves a ripple in the nearest, which many rows would make significant.
  const auto nearest_nodes = counts.subspan(static_cast<std::size_t>(position) - 1, 4);
  std::ranges::fill(nearest_nodes, static_cast<float>(totals_of(nearest_nodes).sum / 4));
}

}  // namespace densketch
