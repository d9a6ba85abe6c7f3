#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/questions/questions.h"

namespace densketch {
namespace {

constexpr std::size_t region_draws = 1 << 16;
/// Where the density wavers about the level, it leaves slivers and gaps. Those with less than this
/// share of the mass inside or outside the region, whichever is less, are left out.
constexpr double sliver_share = 0.02;

/// The runs of a single column's draws, which are in order, that reach the level.
std::vector<Interval> intervals_above(const Model& model, const Survey& survey, double level,
                                      double mass) {
  const std::vector<double>& x = survey.rows;
  // Between far clusters there may be no draw at all.
  std::vector<double> middles(x.size() - 1);
  std::transform(x.begin() + 1, x.end(), x.begin(), middles.begin(),
                 [](double a, double b) { return std::midpoint(a, b); });
  const std::vector<double> between = heights_at(model, middles);

  const auto sliver =
      static_cast<std::size_t>(sliver_share * std::min(mass, 1 - mass) * real(x.size()));
  std::vector<std::pair<std::size_t, std::size_t>> runs;
  bool is_parted = true;
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (i > 0 && between[i - 1] < level - 1) is_parted = true;
    if (survey.heights[i] < level) continue;
    if (is_parted || i > runs.back().second + 1 + sliver) runs.emplace_back(i, i);
    runs.back().second = i;
    is_parted = false;
  }
  std::vector<Interval> intervals;
  for (const auto& [first, last] : runs) {
    if (last - first >= sliver || runs.size() == 1) intervals.push_back({x[first], x[last]});
  }
  return intervals;
}

}  // namespace

Survey::Survey(const Model& model, std::size_t count) : width(model.rank()), rows(count * width) {
  model.draw({.even = true}, rows);
  if (width == 1) std::ranges::sort(rows);
  heights = heights_at(model, rows);
}

std::vector<double> heights_at(const Model& model, std::span<const double> rows) {
  std::vector<double> heights(rows.size() / model.rank());
  model.evaluate(Batch::of_rows(rows, model.rank()), Scale::log, heights.data());
  return heights;
}

Region highest_density_region(const Model& model, double mass) {
  const Survey survey(model, region_draws);
  std::vector<double> heights = survey.heights;
  const auto outside = static_cast<std::ptrdiff_t>((1 - mass) * real(heights.size()));
  const auto lowest = heights.begin() + std::min(outside, std::ssize(heights) - 1);
  std::ranges::nth_element(heights, lowest);
  Region region{.level = std::exp(*lowest)};
  if (model.rank() == 1) region.intervals = intervals_above(model, survey, *lowest, mass);
  return region;
}

}  // namespace densketch
