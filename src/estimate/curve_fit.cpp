#include "estimate/curve_fit.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "estimate/smooth.h"
#include "estimate/walls.h"

namespace densketch {
namespace {

/// The rows that each tail is given, beyond any that were seen there.
constexpr double tail_rows = 0.5;
/// Data narrower than this many cells show no shape, and so no walls.
constexpr double least_extent = 16;
/// The padding on each side, as a share of the data's extent.
constexpr double padding_share = 0.75;
/// A wall moves out to a declared bound, or to zero, that would leave room for no more than this
/// many rows: the first row never lies exactly on the true edge.
constexpr double snap_rows = 6;

/// The line's counts in a padded array, with room for the widest filters and for mirror images.
class Padded {
 public:
  explicit Padded(const Line& line) : line_(line) {
    const auto inner = line.counts.subspan(1, line.counts.size() - 2);
    const auto filled = [](double count) { return count > 0; };
    const auto first = std::ranges::find_if(inner, filled);
    const auto end = std::find_if(inner.rbegin(), inner.rend(), filled).base();
    const bool empty = first == inner.end();
    const std::span<const double> occupied = empty ? inner : std::span(first, end);
    rows_ = std::reduce(occupied.begin(), occupied.end());
    // A few rows close together are no reason to think that the density is narrow.
    extent_ = std::max({real(occupied.size()), real(inner.size()) / (rows_ + 1), least_extent});
    occupied_ = occupied.size();
    padding_ = static_cast<std::size_t>(extent_ * padding_share);
    first_node_ =
        real(static_cast<std::size_t>(occupied.data() - line.counts.data())) - real(padding_);
    counts_ = Field({occupied_ + 2 * padding_});
    std::ranges::fill(counts_.values, 0.0F);
    for (std::size_t i = 0; i < occupied_; ++i) {
      counts_.values[padding_ + i] =
          static_cast<float>(empty ? 0.5 / real(occupied_) : occupied[i]);
    }
  }

  Curve fit() {
    const Side low = find_side(-1, line_.range.low, line_.bounds.low);
    const Side high = find_side(1, line_.range.high, line_.bounds.high);
    for (const Side& side : {low, high}) {
      if (!side.is_wall) continue;
      facing(side.outward, [&](std::span<float> counts) {
        mirror(counts, index_of(side.outward, side.edge), real(padding_) - 2);
      });
    }
    counts_ = smooth(counts_, extent_);
    for (const Side& side : {low, high}) {
      // Beyond the data, the estimate never rises.
      facing(side.outward, [&](std::span<float> values) {
        for (std::size_t i = side.is_wall ? 0 : padding_; i > 0; --i) {
          values[i - 1] = std::min(values[i - 1], values[i]);
        }
      });
    }

    if (line_.stair > 0) level_stairs(Interval{low.edge, high.edge});

    std::vector<double> coefficients(line_.axis.nodes + 3, 0.0);
    for (std::size_t i = 0; i < coefficients.size(); ++i) {
      const double index = real(i) - 1 - first_node_;
      if (index < 0 || index >= real(counts_.size())) continue;
      coefficients[i] = counts_.values[static_cast<std::size_t>(index)];
    }
    return {line_.axis, std::move(coefficients),
            Tail{low.edge, tail_rows + line_.counts.front(), 1, low.edge - line_.bounds.low},
            Tail{high.edge, tail_rows + line_.counts.back(), 1, line_.bounds.high - high.edge}};
  }

 private:
  struct Side {
    /// -1 on the left and 1 on the right.
    double outward;
    /// Where the spline ends and the tail begins.
    double edge;
    bool is_wall;
  };

  /// Runs `work` on the array, turned so that the given side is on the left.
  template <class Work>
  void facing(double outward, Work work) {
    if (outward > 0) std::ranges::reverse(counts_.values);
    work(counts_.values);
    if (outward > 0) std::ranges::reverse(counts_.values);
  }
  /// Between values and indices of the array as `facing` turns it.
  double index_of(double outward, double x) const {
    const double index = line_.axis.position(x) - first_node_;
    return outward < 0 ? index : real(counts_.size() - 1) - index;
  }
  double value_at(double outward, double index) const {
    const double position = first_node_ + (outward < 0 ? index : real(counts_.size() - 1) - index);
    return line_.axis.value(std::clamp(position, 0.0, line_.axis.last()));
  }

  Side find_side(double outward, double extreme, double bound) {
    const auto inner_of = [&](double a, double b) { return outward * a < outward * b ? a : b; };
    // The extreme value may be an atom's, far from the counts.
    const bool exact = std::abs(index_of(outward, extreme) - real(padding_)) <= 2;
    const double first_row = exact ? extreme : value_at(outward, real(padding_));
    // Rounded values were spread across the bound, and fold back over it.
    if (outward * bound < outward * first_row) return {outward, bound, true};

    Side side{outward, inner_of(bound, value_at(outward, real(padding_) / 3)), false};
    if (rows_ == 0 || real(occupied_) < least_extent) return side;
    facing(outward, [&](std::span<float> counts) {
      const double wall = index_of(outward, first_row);
      if (!presses_against(counts, wall)) return;
      side = {outward, first_row, true};
      const double natural = std::isfinite(bound) ? bound : 0;
      const double gap = wall - index_of(outward, natural);
      if (gap > 0 && gap * rows_per_cell(counts) < snap_rows && index_of(outward, natural) > 2 &&
          line_.axis.covers({natural, natural})) {
        side.edge = natural;
      }
    });
    return side;
  }

  /// Wavelets ripple on a staircase. Each step that spans several cells gets its mean height.
  void level_stairs(Interval body) {
    constexpr double least_cells = 16;
    for (std::size_t k = 0; (real(k) + 0.5) * line_.stair < line_.range.width(); ++k) {
      const double start = line_.range.low + real(k) * line_.stair;
      const double low = index_of(-1, std::max(start, body.low));
      const double high = index_of(-1, std::min(start + line_.stair, body.high));
      if (high - low < least_cells || low < 0 || high >= real(counts_.size())) return;
      const auto first = static_cast<std::size_t>(std::ceil(low));
      const auto step =
          std::span(counts_.values).subspan(first, static_cast<std::size_t>(high) + 1 - first);
      std::vector<double> widths;
      for (std::size_t i = first; i < first + step.size(); ++i)
        widths.push_back(1 / line_.axis.slope(value_at(-1, real(i))));
      const double height =
          std::reduce(step.begin(), step.end(), 0.0) / std::reduce(widths.begin(), widths.end());
      std::ranges::transform(widths, step.begin(),
                             [&](double width) { return static_cast<float>(height * width); });
    }
  }

  /// The density of the first few rows.
  double rows_per_cell(std::span<const float> counts) const {
    double rows = 0;
    std::size_t cells = 0;
    while (cells < occupied_ && (rows < 32 || cells < 4)) rows += counts[padding_ + cells++];
    return rows / real(cells);
  }

  const Line& line_;
  Field counts_{{}};
  double rows_ = 0;
  double extent_ = 0;
  std::size_t occupied_ = 0;
  std::size_t padding_ = 0;
  /// The node that the array starts at; it may be negative.
  double first_node_ = 0;
};

}  // namespace

Curve fit_curve(const Line& line) { return Padded(line).fit(); }

}  // namespace densketch
