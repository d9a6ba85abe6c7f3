#include "estimate/series/series.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/threads.h"
#include "estimate/series/threshold.h"
#include "summary/series/kernels.h"

namespace densketch {
namespace {

/// The steps in a column's cdf, for each cell and at the least.
constexpr std::size_t steps_per_cell = 4;
constexpr std::size_t least_steps = 1024;
constexpr std::size_t most_steps = Axis::max_nodes - 4;
/// The multiplications that are worth a thread of their own.
constexpr double thread_work = 1 << 16;

/// Zero stays zero, even where the box is so small that `per_volume` has overflowed.
double in_units(double height, double per_volume) { return height == 0 ? 0 : height * per_volume; }

/// Zero outside the box, and NaN where a value is missing.
void cut_off(std::span<const Interval> box, const Block& points, std::span<double> heights) {
  for (std::size_t j = 0; j < box.size(); ++j) {
    for (std::size_t i = 0; i < points.rows; ++i) {
      const double x = points.columns[j][i];
      if (!box[j].contains(x)) heights[i] *= std::isnan(x) ? x : 0;
    }
  }
}

}  // namespace

Series::Series(const SeriesSummary& summary) : outline_(summary.outline()) {
  std::optional<SeriesSums> spare;
  const SeriesSums& sums = summary.settled(spare);
  heights_ = thresholded(sums, outline_.threshold);
  worth_ = sums.counts().worth();
  const double height = basis().height();
  for (double& value : heights_.values) value *= height;
  heights_.values.reserve(basis().padded_size());
  heights_.values.resize(basis().padded_size(), 0.0);
}

void Series::evaluate(Bases /*bases*/, const Batch& points, Scale scale, double* out) const {
  const double log_box = log_volume();
  const double per_volume = std::exp(-log_box);
  const double work = std::pow(basis().wavelet().support(), rank());
  const auto grain = static_cast<std::size_t>(1 + thread_work / work);
  for_ranges(points.rows, grain, [&](std::size_t begin, std::size_t end) {
    Stencil stencil(basis());
    BlockReader(points).for_each(begin, end, [&](const Block& block, std::size_t first) {
      const std::span results(out + first, block.rows);
      sum_series(stencil, block, heights_.values.data(), results.data());
      cut_off(basis().box, block, results);
      for (double& result : results) {
        result = scale == Scale::log ? std::log(std::max(result, 0.0)) - log_box
                                     : in_units(result, per_volume);
      }
    });
  });
}

void Series::evaluate(Bases /*bases*/, const Axes& grid, double* out) const {
  // Short axes first, so that no stage is larger than both the coefficients and the result.
  std::vector<std::size_t> order(rank());
  std::iota(order.rbegin(), order.rend(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t j) { return grid[j].size(); });
  Lattice values;
  for (const std::size_t j : order)
    values = at_points(j == order[0] ? heights_ : values, j, grid[j]);
  const double per_volume = std::exp(-log_volume());
  std::ranges::transform(values.values, out,
                         [=](double height) { return in_units(height, per_volume); });
}

Lattice Series::at_points(const Lattice& lattice, std::size_t column,
                          std::span<const double> points) const {
  const Wavelet& wavelet = basis().wavelet();
  const Interval side = basis().box[column];
  const double cells = real(basis().cells());
  std::vector<double> weights(points.size() * wavelet.support());
  std::vector<Blend> blends(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::span values(&weights[i * wavelet.support()], wavelet.support());
    blends[i].weights = values;
    if (std::isnan(points[i])) values[0] = not_a_number;
    if (!side.contains(points[i])) continue;
    const double position = std::min((points[i] - side.low) * (cells / side.width()), cells);
    const double cell = std::min(std::floor(position), cells - 1);
    blends[i].first = static_cast<std::size_t>(cell);
    const Translates translates = wavelet.translates_at((position - cell) * Wavelet::steps);
    for (std::size_t t = 0; t < values.size(); ++t) values[t] = translates[t];
  }
  return blended(lattice, column, blends);
}

Marginal Series::base_of(std::size_t column, const ColumnTally& tally) const {
  // Every function has the same integral, so the other columns are simply summed over.
  const std::vector<double> ones(basis().extent(), 1);
  const Blend total{0, ones};
  Lattice marginal;
  const Lattice* source = &heights_;
  for (std::size_t j = 0; j < rank(); ++j) {
    if (j != column) source = &(marginal = blended(*source, j, {&total, 1}));
  }
  const Interval box = basis().box[column];
  const Interval range{std::max(tally.min, box.low), std::min(tally.max, box.high)};
  const Interval side = range.width() > 1e-9 * box.width() ? range : box;
  std::vector<double> middles(
      std::clamp(steps_per_cell * basis().cells(), least_steps, most_steps));
  for (std::size_t i = 0; i < middles.size(); ++i) {
    middles[i] = std::lerp(side.low, side.high, (real(i) + 0.5) / real(middles.size()));
  }
  return {Curve::of_masses(side, at_points(*source, column, middles).values), range, worth_};
}

double Series::log_volume() const {
  double total = 0;
  for (const Interval& side : basis().box) total += std::log(side.width());
  return total;
}

}  // namespace densketch
