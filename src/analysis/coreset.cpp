#include "analysis/coreset.h"

#include <algorithm>
#include <functional>
#include <span>

#include "analysis/nearest.h"
#include "analysis/thinning.h"
#include "base/numbers.h"
#include "base/threads.h"

namespace densketch {
namespace {

constexpr std::size_t most_cells = 64;
constexpr std::size_t least_rows_a_cell = 8;
/// The share of the sample that is spread evenly over the cells, and not by their sizes.
constexpr double even_share = 0.25;
/// Distances are summed by slices, so that finding the next centre reads only one.
constexpr std::size_t slice_points = 1024;

using Cells = std::vector<std::vector<std::uint32_t>>;

/// Some weight must be positive.
template <class T, class Weight = std::identity>
std::size_t draw_in_proportion(std::span<const T> items, Random& random, Weight weight = {}) {
  double total = 0;
  for (const T& item : items) total += std::invoke(weight, item);
  double left = random.uniform() * total;
  std::size_t drawn = 0;
  for (std::size_t i = 0; i < items.size() && left > 0; ++i) {
    if (std::invoke(weight, items[i]) > 0) drawn = i;
    left -= std::invoke(weight, items[i]);
  }
  return drawn;
}

/// Centres alternate between the farthest point, which finds a tiny cluster, and k-means++'s
/// draw, which follows the mass.
Cells cut_into_cells(const Points& points, std::size_t most, Random& random) {
  using Spread = Nearest::Spread;
  Nearest nearest(points.size());
  const auto slice = [&](std::size_t number) {
    const auto rest = std::span<const float>(nearest.distances).subspan(number * slice_points);
    return rest.first(std::min(slice_points, rest.size()));
  };
  std::uint32_t count = 0;
  for (std::size_t centre = random.below(static_cast<std::uint32_t>(points.size()));;) {
    const std::vector<Spread> spreads =
        map_slices(points.size(), slice_points, [&](std::size_t begin, std::size_t end) {
          return nearest.offer(points, centre, count, begin, end);
        });
    const auto farthest = std::ranges::max_element(spreads, {}, &Spread::most);
    if (++count == most || farthest->most == 0) break;
    if (count % 2 == 1) {
      const auto number = static_cast<std::size_t>(farthest - spreads.begin());
      const std::span<const float> some = slice(number);
      centre = number * slice_points +
               static_cast<std::size_t>(std::ranges::max_element(some) - some.begin());
    } else {
      const std::size_t number = draw_in_proportion(std::span(spreads), random, &Spread::sum);
      centre = number * slice_points + draw_in_proportion(slice(number), random);
    }
  }
  Cells cells(count);
  for (std::uint32_t row = 0; row < points.size(); ++row) cells[nearest.cells[row]].push_back(row);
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
  for_each_task(cells.size(),
                [&](std::size_t j) { picked[j] = thin(points, cells[j], quotas[j], {seed, j}); });

  std::vector<WeightedRow> rows;
  for (std::size_t j = 0; j < cells.size(); ++j) {
    for (const std::uint32_t row : picked[j])
      rows.push_back({row, real(cells[j].size()) / real(quotas[j])});
  }
  return rows;
}

}  // namespace densketch
