#include <algorithm>
#include <cmath>
#include <functional>

#include "base/numbers.h"
#include "base/threads.h"
#include "picture/picture.h"

namespace densketch::picture {
namespace {

/// Dependence is judged on this many equally likely cells a column, among this many columns.
constexpr std::size_t coarse_cells = 6;
constexpr std::size_t most_candidates = 32;

std::vector<double> coarse_edges(const Density& density, const Axis& axis) {
  std::vector<double> shares(coarse_cells - 1);
  for (std::size_t i = 0; i < shares.size(); ++i) shares[i] = real(i + 1) / coarse_cells;
  std::vector<double> edges(shares.size());
  density.quantile(axis.column, shares, edges);
  for (double& edge : edges) edge += axis.step / 2;
  edges.insert(edges.end(), {axis.value(0), axis.value(1)});
  std::ranges::sort(edges);
  edges.erase(std::ranges::unique(edges).begin(), edges.end());
  return edges;
}

/// Each cell's mass, less what it would be if the columns were independent.
std::vector<double> excess(const Density& pair, const Axes& edges) {
  std::vector<double> rows(edges[0].size() - 1);
  std::vector<double> columns(edges[1].size() - 1);
  std::vector<double> masses(rows.size() * columns.size());
  pair.masses(edges, masses);
  for (std::size_t i = 0; i < masses.size(); ++i) {
    rows[i / columns.size()] += masses[i];
    columns[i % columns.size()] += masses[i];
  }
  for (std::size_t i = 0; i < masses.size(); ++i) {
    masses[i] -= rows[i / columns.size()] * columns[i % columns.size()];
  }
  return masses;
}

}  // namespace

std::vector<std::array<std::size_t, 2>> notable_pairs(std::span<const Density> densities,
                                                      std::span<const Axis> axes,
                                                      std::size_t count) {
  using Pair = std::array<std::size_t, 2>;
  Axes edges;
  std::vector<std::pair<double, Pair>> ranked;
  for (std::size_t j = 0; j < std::min(axes.size(), most_candidates); ++j) {
    edges.push_back(coarse_edges(densities.front(), axes[j]));
    for (std::size_t i = 0; i < j; ++i) ranked.emplace_back(0, Pair{i, j});
  }
  for_each_task(ranked.size(), [&](std::size_t k) {
    const auto [i, j] = ranked[k].second;
    const auto excess_of = [&](const Density& density) {
      return excess(density.rough().marginal(std::array{axes[i].column, axes[j].column}),
                    {edges[i], edges[j]});
    };
    const std::vector<double> last = excess_of(densities.back());
    const std::vector<double> first =
        densities.size() > 1 ? excess_of(densities.front()) : std::vector<double>(last.size());
    for (std::size_t cell = 0; cell < last.size(); ++cell) {
      ranked[k].first += std::abs(last[cell] - first[cell]);
    }
  });
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& each) { return each.first; });
  std::vector<Pair> pairs(std::min(count, ranked.size()));
  for (std::size_t k = 0; k < pairs.size(); ++k) pairs[k] = ranked[k].second;
  return pairs;
}

}  // namespace densketch::picture
