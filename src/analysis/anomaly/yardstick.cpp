#include "analysis/anomaly/yardstick.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/anomaly/floods.h"
#include "analysis/anomaly/meter.h"
#include "analysis/anomaly/ranking.h"
#include "analysis/anomaly/trimmed.h"
#include "base/numbers.h"
#include "base/random.h"
#include "base/threads.h"

namespace densketch::anomaly {
namespace {

/// The clusters count this many times as much as the single columns.
constexpr double cluster_emphasis = 2;
/// In nats. It matters where nearly all the rows are alike.
constexpr double least_spread = 0.25;
/// Relations are sought among this share of the rows.
constexpr double ordinary_share = 0.95;
/// A column's part is measured on a block of rows, and each row's is capped.
constexpr double largest_part = 4;

/// The complete rows if they are at least half, and otherwise all.
std::vector<std::size_t> rows_to_fit(const Rows& rows) {
  std::vector<std::size_t> all(rows.size());
  std::iota(all.begin(), all.end(), std::size_t{0});
  std::vector<std::size_t> complete = all;
  for (const std::vector<double>& column : rows.columns) {
    std::erase_if(complete, [&](std::size_t row) { return std::isnan(column[row]); });
  }
  return 2 * complete.size() >= all.size() ? complete : all;
}

/// Each gap gets one of the column's other values.
void fill_gaps(std::vector<double>& column, Random random) {
  std::vector<double> values = column;
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) values = {0};
  for (double& value : column) {
    if (std::isnan(value)) value = values[random.below(static_cast<std::uint32_t>(values.size()))];
  }
}

double spread_of(const Ranking& ranking) {
  return std::max(ranking.quantile(0.9) - ranking.quantile(0.5), least_spread);
}

/// Weighs rarity and cost by their spreads, and returns the rows that read lowest.
std::vector<std::size_t> balance(const Rows& rows, const Shares& shares, Yardstick& yardstick) {
  std::vector<double> rarities;
  std::vector<double> costs;
  Meter meter(yardstick);
  BlockReader(rows.batch()).for_each(0, rows.size(), [&](const Block& block, std::size_t first) {
    meter.read(block, shares, first);
    std::copy_n(meter.rarities(), block.rows, std::back_inserter(rarities));
    std::copy_n(meter.costs(), block.rows, std::back_inserter(costs));
  });
  yardstick.rarity_weight = 1 / spread_of({rarities, rows.weights});
  yardstick.cost_weight = cluster_emphasis / spread_of({costs, rows.weights});

  std::vector<double> sums(rows.size());
  std::ranges::transform(rarities, costs, sums.begin(), [&](double rarity, double cost) {
    return yardstick.rarity_weight * rarity + yardstick.cost_weight * cost;
  });
  const Ranking ranking(sums, rows.weights);
  yardstick.median = ranking.quantile(0.5);
  const double highest = ranking.quantile(ordinary_share);
  std::vector<std::size_t> ordinary;
  for (std::size_t i = 0; i < sums.size(); ++i) {
    if (sums[i] <= highest) ordinary.push_back(i);
  }
  return ordinary;
}

std::vector<Yardstick::Part> parts_of(const Rows& rows, std::span<const std::size_t> ordinary,
                                      const Yardstick& yardstick) {
  const std::size_t width = yardstick.width();
  Rows few(width);
  few.append(rows.batch(), spaced(ordinary, block_rows));
  std::vector<double> faults(few.size() * width);
  Meter meter(yardstick);
  BlockReader(few.batch()).for_each(0, few.size(), [&](const Block& block, std::size_t) {
    meter.split(block, faults.data());
  });

  std::vector<Yardstick::Part> parts(width);
  double total = 0;
  for (std::size_t j = 0; j < width; ++j) {
    auto& [mean, variance] = parts[j];
    for (std::size_t i = j; i < faults.size(); i += width) {
      const double part = std::min(faults[i], largest_part);
      mean += part / real(few.size());
      variance += part * part / real(few.size());
    }
    variance = std::max(variance - mean * mean, 1e-12);
    total += variance;
  }
  for (Yardstick::Part& part : parts) part.variance /= total;
  return parts;
}

}  // namespace

Yardstick fit_yardstick(const Rows& rows, std::uint64_t seed, Shares& shares) {
  const std::size_t width = rows.columns.size();
  const std::vector<std::size_t> fitted = rows_to_fit(rows);
  Rows complete(width);
  complete.append(rows.batch(), fitted);
  Rows standard = complete;
  Yardstick yardstick;
  yardstick.columns.resize(width);
  for_each_task(width, [&](std::size_t j) {
    yardstick.columns[j] = ColumnModel(rows.columns[j], rows.weights);
    fill_gaps(complete.columns[j], Random(seed, j));
    standard.columns[j] = yardstick.columns[j].standardised(complete.columns[j]);
  });

  damp_floods(standard);
  const TrimmedMixture mixture = fit_trimmed(standard, yardstick.columns);
  yardstick.gaussians = mixture.gaussians;
  yardstick.clusters = clusters_of(yardstick.gaussians);
  const std::vector<std::size_t> ordinary = balance(complete, mixture.shares, yardstick);
  yardstick.relations = find_relations(complete, ordinary, yardstick.columns);
  yardstick.parts = parts_of(complete, ordinary, yardstick);

  shares.assign(mixture.shares.size(), std::vector<double>(rows.size()));
  for (std::size_t k = 0; k < shares.size(); ++k) {
    for (std::size_t i = 0; i < fitted.size(); ++i) shares[k][fitted[i]] = mixture.shares[k][i];
  }
  return yardstick;
}

}  // namespace densketch::anomaly
