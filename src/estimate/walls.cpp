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
constexpr double allowance = 2;

/// Uniform rows lie on average halfway to the farthest of them; on a slope, two thirds or more.
bool nearest_are_even(std::span<const float> counts, double position, double wanted_rows) {
  double rows = 0;
  double total_distance = 0;
  for (auto node = static_cast<std::size_t>(position); node < counts.size(); ++node) {
    rows += counts[node];
    total_distance += counts[node] * (real(node) - position);
    const double reach = real(node) + 0.5 - position;
    if (rows < wanted_rows || reach < least_cells) continue;
    return total_distance / (rows * reach) < 0.52 + allowance / std::sqrt(12 * rows);
  }
  return false;
}

}  // namespace

bool presses_against(std::span<const float> counts, double position) {
  const double rows = moments_of(counts).sum;
  if (rows < least_rows) return false;
  return std::ranges::all_of(std::array{0.25, 1.0, 4.0}, [&](double multiple) {
    return nearest_are_even(counts, position, std::max(6.0, multiple * std::sqrt(rows)));
  });
}

void mirror(std::span<float> counts, double position, double length) {
  const std::vector<float> original(counts.begin(), counts.end());
  for (std::size_t node = 0; node < counts.size(); ++node) {
    const double image = 2 * position - real(node);
    const double faded = (real(node) - position) / length;
    if (original[node] == 0 || faded >= 1 || image < 0 || image >= real(counts.size() - 1))
      continue;
    const double root = faded > 0.5 ? std::sin(std::numbers::pi * faded) : 1;
    const double mass = original[node] * root * root;
    const auto below = static_cast<std::size_t>(image);
    counts[below] += static_cast<float>(mass * (real(below + 1) - image));
    counts[below + 1] += static_cast<float>(mass * (image - real(below)));
  }
}

}  // namespace densketch
