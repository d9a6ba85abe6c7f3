#include "analysis/change/pairs.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "base/threads.h"

namespace densketch::change {
namespace {

/// Dependence is measured between bands that hold equal shares of each column.
constexpr std::size_t bands = 4;
/// Chance gives a chi-square of 9 degrees of freedom more than this once in 100,000 pairs.
constexpr double clear_dependence = 40;

/// The band of each row; `bands` for a missing value.
std::vector<std::uint8_t> bands_of(std::span<const Cell> cells) {
  std::array<std::size_t, column_cells + 1> counts{};
  for (const Cell cell : cells) ++counts[cell];
  const std::size_t present = cells.size() - counts[Ruler::none];
  std::array<std::uint8_t, column_cells + 1> band_of{};
  for (std::size_t cell = 0, below = 0; cell < column_cells; below += counts[cell++]) {
    band_of[cell] = static_cast<std::uint8_t>((below + counts[cell] / 2) * bands / (present + 1));
  }
  band_of[Ruler::none] = bands;
  std::vector<std::uint8_t> result(cells.size());
  std::ranges::transform(cells, result.begin(), [&](Cell cell) { return band_of[cell]; });
  return result;
}

double chi_square(std::span<const std::uint8_t> first, std::span<const std::uint8_t> second) {
  std::array<std::array<int, bands + 1>, bands + 1> counts{};
  for (std::size_t i = 0; i < first.size(); ++i) ++counts[first[i]][second[i]];
  std::array<double, bands> across{};
  std::array<double, bands> down{};
  double total = 0;
  for (std::size_t cell = 0; cell < bands * bands; ++cell) {
    const int count = counts[cell / bands][cell % bands];
    across[cell / bands] += count;
    down[cell % bands] += count;
    total += count;
  }
  double sum = 0;
  for (std::size_t cell = 0; cell < bands * bands; ++cell) {
    const double expected = across[cell / bands] * down[cell % bands] / total;
    if (expected > 0) sum += std::pow(counts[cell / bands][cell % bands] - expected, 2) / expected;
  }
  return sum;
}

}  // namespace

std::vector<std::pair<std::size_t, std::size_t>> choose_pairs(const Rows& sample,
                                                              std::span<const Ruler> rulers,
                                                              std::size_t most) {
  const std::size_t width = rulers.size();
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  for (std::size_t i = 0; i < width; ++i) {
    for (std::size_t j = i + 1; j < width; ++j) pairs.emplace_back(i, j);
  }
  if (pairs.size() <= most) return pairs;

  std::vector<std::vector<std::uint8_t>> banded(width);
  for_each_task(width,
                [&](std::size_t j) { banded[j] = bands_of(rulers[j].deal(sample.columns[j])); });
  std::vector<double> dependence(width * width);
  for_each_task(width, [&](std::size_t i) {
    for (std::size_t j = i + 1; j < width; ++j) {
      const double found = chi_square(banded[i], banded[j]);
      dependence[i * width + j] = found > clear_dependence ? found : 0;
    }
  });
  // A clique of near copies would take the whole budget, so each column's best pair comes first.
  std::vector<double> best(width);
  for (const auto& [i, j] : pairs) {
    for (const std::size_t k : {i, j}) best[k] = std::max(best[k], dependence[i * width + j]);
  }
  std::ranges::stable_sort(pairs, {}, [&](const std::pair<std::size_t, std::size_t>& pair) {
    const auto [i, j] = pair;
    const double found = dependence[i * width + j];
    return std::tuple(found == 0 || found < std::min(best[i], best[j]), -found, j - i);
  });
  pairs.resize(most);
  return pairs;
}

}  // namespace densketch::change
