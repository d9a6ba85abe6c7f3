#include "analysis/coreset.h"

#include <algorithm>
#include <numeric>

#include "analysis/thinning.h"
#include "base/numbers.h"
#include "base/threads.h"

namespace densketch {
namespace {

constexpr std::size_t most_cells = 64;
constexpr std::size_t least_rows_a_cell = 8;
/// The share of the sample that is spread evenly over the cells, and not by their sizes.
constexpr double even_share = 0.25;
/// The cells are many and already compact, so large blocks would add mostly time.
constexpr std::size_t largest_block = 128;

using Cells = std::vector<std::vector<std::uint32_t>>;

std::size_t draw_in_proportion(const std::vector<float>& weights, Random& random) {
  double left =
      random.uniform() * std::reduce(weights.begin(), weights.end(), 0.0, std::plus<double>());
  std::size_t drawn = 0;
  for (std::size_t i = 0; i < weights.size() && left > 0; ++i) {
    if (weights[i] > 0) drawn = i;
    left -= weights[i];
  }
  return drawn;
}

/// Centres alternate between the farthest point, which finds a tiny cluster, and k-means++'s
/// draw, which follows the mass.
Cells cut_into_cells(const Points& points, std::size_t most, Random& random) {
  std::vector<float> distances(points.size(), std::numeric_limits<float>::infinity());
  std::vector<std::uint8_t> nearest(points.size());
  std::size_t count = 0;
  for (std::size_t centre = 0; count < most && distances[centre] > 0;) {
    for_ranges(points.size(), 4096, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        const float distance = points.squared_distance(i, centre);
        if (distance >= distances[i]) continue;
        distances[i] = distance;
        nearest[i] = static_cast<std::uint8_t>(count);
      }
    });
    centre = ++count % 2 == 1
                 ? static_cast<std::size_t>(std::ranges::max_element(distances) - distances.begin())
                 : draw_in_proportion(distances, random);
  }
  Cells cells(count);
  for (std::uint32_t row = 0; row < points.size(); ++row) cells[nearest[row]].push_back(row);
  return cells;
}

/// Huntington and Hill's apportionment, in which no cell gets more places than it has rows.
std::vector<std::size_t> quotas_for(const Cells& cells, std::size_t rows, std::size_t count) {
  std::vector<std::size_t> quotas(cells.size(), 1);
  const auto claim_of = [&](std::size_t j) {
    const double share =
        (1 - even_share) * real(cells[j].size()) / real(rows) + even_share / real(cells.size());
    return quotas[j] < cells[j].size() ? share * share / real(quotas[j] * (quotas[j] + 1)) : 0;
  };
  std::vector<double> claims(cells.size());
  for (std::size_t j = 0; j < cells.size(); ++j) claims[j] = claim_of(j);
  for (std::size_t given = cells.size(); given < count; ++given) {
    const auto j = static_cast<std::size_t>(std::ranges::max_element(claims) - claims.begin());
    ++quotas[j];
    claims[j] = claim_of(j);
  }
  return quotas;
}

}  // namespace

std::vector<WeightedRow> coreset(const Points& points, std::size_t count, Random random) {
  const Cells cells = cut_into_cells(
      points, std::clamp<std::size_t>(count / least_rows_a_cell, 1, most_cells), random);
  const std::vector<std::size_t> quotas = quotas_for(cells, points.size(), count);
  const std::uint64_t seed = random.bits();
  Cells picked(cells.size());
  for_each_task(cells.size(), [&](std::size_t j) {
    picked[j] = thin(points, cells[j], quotas[j], {seed, j}, largest_block);
  });

  std::vector<WeightedRow> rows;
  for (std::size_t j = 0; j < cells.size(); ++j) {
    for (const std::uint32_t row : picked[j])
      rows.push_back({row, real(cells[j].size()) / real(quotas[j])});
  }
  return rows;
}

}  // namespace densketch
