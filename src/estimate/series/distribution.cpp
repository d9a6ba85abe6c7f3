#include "estimate/series/distribution.h"

#include <algorithm>
#include <cmath>

#include "base/numbers.h"

namespace densketch {
namespace {

/// The least height, as a share of the greatest. It keeps the cdf rising, so that it has an
/// inverse.
constexpr double least_height = 1e-8;

}  // namespace

Distribution::Distribution(Interval range, std::span<const double> heights)
    : range_(range), levels_(heights.size() + 1) {
  const double peak = std::ranges::max(heights);
  for (std::size_t i = 0; i < heights.size(); ++i) {
    levels_[i + 1] = levels_[i] + std::max(peak > 0 ? heights[i] / peak : 0, least_height);
  }
  const double total = levels_.back();
  for (double& level : levels_) level /= total;
}

double Distribution::cdf(double x) const {
  if (std::isnan(x)) return x;
  if (x >= range_.high) return 1;
  if (x <= range_.low) return 0;
  const double position = (x - range_.low) / range_.width() * real(levels_.size() - 1);
  const std::size_t step = std::min(static_cast<std::size_t>(position), levels_.size() - 2);
  return std::lerp(levels_[step], levels_[step + 1], position - real(step));
}

double Distribution::quantile(double p) const {
  const auto above = std::lower_bound(levels_.begin() + 1, levels_.end() - 1, p);
  const auto below = above - 1;
  const double position =
      static_cast<double>(below - levels_.begin()) + (p - *below) / (*above - *below);
  return std::lerp(range_.low, range_.high, position / real(levels_.size() - 1));
}

}  // namespace densketch
