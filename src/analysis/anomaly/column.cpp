#include "analysis/anomaly/column.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "analysis/anomaly/kernels.h"
#include "analysis/anomaly/ranking.h"
#include "base/numbers.h"

namespace densketch::anomaly {
namespace {

/// Compression begins this many quartile gaps from the median, which is 4 normal deviations.
constexpr double linear_gaps = 3;
/// A constant column's scale, as a share of its value. Any change beyond rounding is far out.
constexpr double constant_scale = 1e-14;
constexpr double least_scale = 1e-300;
/// The share of the values at each end, and the fewest, that may not stretch the deviation.
constexpr double outlying_share = 0.005;
constexpr std::size_t outlying_values = 2;
/// Where most values are equal, the deviation is at least this share of the range. Otherwise each
/// seldom-set flag would outweigh all the other columns.
constexpr double least_deviation_in_range = 0.14;
/// The blur, in deviations. The widths that fit a density best are far too narrow to rank rows.
constexpr double blur = 1;
/// Added to the blurred density, whose peak is near 1, so that no one column decides the sum.
constexpr double density_floor = 0.01;

/// How far from the centre the other values typically are, where most are at it.
double sparse_scale(const Ranking& ranking, double centre) {
  std::vector<double> distances(ranking.size());
  std::ranges::transform(ranking.values, distances.begin(), [&](double value) {
    return value == centre ? not_a_number : std::abs(value - centre);
  });
  const Ranking others(distances, ranking.weights);
  return others.size() > 0 ? others.quantile(0.5) : constant_scale * std::abs(centre);
}

/// Calls `stage(compressed, count)` on each block of the values, and gathers what it leaves there.
template <class Stage>
std::vector<double> transformed(const ColumnModel& column, std::span<const double> values,
                                Stage stage) {
  std::vector<double> results(values.size());
  BlockArray<float> lane{};
  BlockReader(Batch::of_rows(values))
      .for_each(0, values.size(), [&](const Block& block, auto first) {
        compress(column, block.columns[0], block.rows, lane.data());
        stage(lane.data(), block.rows);
        std::copy_n(lane.begin(), block.rows, &results[first]);
      });
  return results;
}

std::vector<std::int32_t> rarities_of(std::span<const double> z, std::span<const double> weights) {
  constexpr std::size_t cells = ColumnModel::cells;
  constexpr double cell = 2.0 * ColumnModel::reach / cells;
  std::array<double, cells + 1> masses{};
  for (std::size_t i = 0; i < z.size(); ++i) {
    const double position = (z[i] + ColumnModel::reach) / cell;
    const std::size_t node = std::min(static_cast<std::size_t>(position), cells - 1);
    masses[node] += weights[i] * (real(node + 1) - position);
    masses[node + 1] += weights[i] * (position - real(node));
  }
  // With two rows' worth of floor, a row's own share of the density hardly flatters it.
  std::vector<double> densities(cells + 1, density_floor + 2 / real(z.size()));
  for (std::size_t apart = 0; apart <= cells; ++apart) {
    const double kernel = std::exp(-0.5 * std::pow(real(apart) * cell / blur, 2));
    for (std::size_t node = apart; node <= cells; ++node) {
      densities[node] += kernel * masses[node - apart];
      if (apart > 0) densities[node - apart] += kernel * masses[node];
    }
  }
  const double peak = std::ranges::max(densities);
  const auto units_at = [&](std::size_t node) {
    const double rarity = std::log(peak / densities[node]);
    return static_cast<std::int32_t>(std::lround(rarity / ColumnModel::rarity_unit));
  };
  std::vector<std::int32_t> rarities(cells);
  for (std::size_t i = 0; i < cells; ++i) rarities[i] = units_at(i) << 16 | units_at(i + 1);
  return rarities;
}

}  // namespace

ColumnModel::ColumnModel(std::span<const double> values, std::span<const double> weights) {
  const Ranking ranking(values, weights);
  const std::size_t count = ranking.size();
  if (count == 0) return;
  // The median itself is the value of a real row, which a frozen sketch must not hold.
  centre = std::midpoint(ranking.quantile(0.45), ranking.quantile(0.55));
  const double gap = ranking.quantile(0.75) - ranking.quantile(0.25);
  is_sparse = gap == 0;
  per_scale =
      1 / std::max(is_sparse ? sparse_scale(ranking, centre) : linear_gaps * gap, least_scale);

  const std::vector<double> t = transformed(*this, ranking.values, [](float*, std::size_t) {});
  const std::size_t outlying = std::max(std::min(outlying_values, count / 10),
                                        static_cast<std::size_t>(outlying_share * real(count)));
  double sum = 0;
  double squares = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const double tamed = t[std::clamp(i, outlying, count - 1 - outlying)];
    sum += ranking.weights[i] * tamed;
    squares += ranking.weights[i] * tamed * tamed;
  }
  const double least = is_sparse ? least_deviation_in_range * (t.back() - t.front()) : 0;
  const double spread = std::max(std::sqrt(std::max(squares - sum * sum, 0.0)), least);
  mean = static_cast<float>(sum);
  if (spread > 0) deviation = static_cast<float>(spread);
  rarities = rarities_of(standardised(ranking.values), ranking.weights);
}

std::vector<double> ColumnModel::standardised(std::span<const double> values) const {
  ColumnSums unused{};
  return transformed(*this, values, [&](float* lane, std::size_t count) {
    standardise(*this, count, lane, unused);
  });
}

}  // namespace densketch::anomaly
