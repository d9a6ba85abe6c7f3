#include "summary/pool.h"

#include <numeric>

#include "support.h"

namespace densketch {
namespace {

std::vector<double> counting(std::size_t count) {
  std::vector<double> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

Pool pool_of(std::span<const double> values, std::size_t capacity, std::uint64_t seed,
             std::size_t batch_rows = 1 << 30) {
  Pool pool(1, capacity, seed);
  for (std::size_t first = 0; first < values.size(); first += batch_rows) {
    const auto part = values.subspan(first, std::min(batch_rows, values.size() - first));
    pool.offer(Batch::of_rows(part), {}, real(first + part.size()));
  }
  return pool;
}

/// Pearson's statistic against even counts, in standard deviations above its mean.
double unevenness(const std::vector<double>& counts) {
  const double cells = real(counts.size());
  const double mean = std::reduce(counts.begin(), counts.end()) / cells;
  double statistic = 0;
  for (const double count : counts) statistic += (count - mean) * (count - mean) / mean;
  return (statistic - cells) / std::sqrt(2 * cells);
}

TEST(Pool, KeepsEveryRowWhileTheyFit) {
  std::vector<double> kept = pool_of(counting(1000), 1000, 0, 77).rows().columns[0];
  std::ranges::sort(kept);
  EXPECT_EQ(kept, counting(1000));
}

TEST(Pool, EveryRowIsEquallyLikely) {
  std::vector<double> counts(700);
  for (std::uint64_t seed = 0; seed < 3000; ++seed) {
    const Pool pool = pool_of(counting(700), 20, seed, 300);
    ASSERT_GE(pool.rows().size(), 20U);
    ASSERT_LE(pool.rows().size(), 25U);
    for (const double row : pool.rows().columns[0]) counts[static_cast<std::size_t>(row)] += 1;
  }
  EXPECT_LT(unevenness(counts), 4);
}

TEST(Pool, BatchesChangeOnlyHowManyOfTheSameRowsAreKept) {
  const std::vector<double> values = counting(3'000'000);
  std::vector<double> fewer = pool_of(values, 500, 1).rows().columns[0];
  std::vector<double> more = pool_of(values, 500, 1, 999).rows().columns[0];
  if (fewer.size() > more.size()) std::swap(fewer, more);
  std::ranges::sort(fewer);
  std::ranges::sort(more);
  EXPECT_GE(fewer.size(), 500U);
  EXPECT_TRUE(std::ranges::includes(more, fewer));
}

TEST(Pool, WeightedRowsEstimateTotals) {
  const std::vector<double> values = counting(100'000);
  Batch batch = Batch::of_rows(values);
  batch.weights = batch.columns[0];
  Pool pool(1, 4000, 0);
  pool.offer(batch, [](std::size_t row) { return row % 2 == 0; }, 5e9);
  const Rows rows = pool.weighted_rows();
  EXPECT_GE(rows.size(), 4000U);
  EXPECT_NEAR(std::reduce(rows.weights.begin(), rows.weights.end()), 2.5e9, 1.5e8);
  const auto mean = std::reduce(rows.columns[0].begin(), rows.columns[0].end()) / real(rows.size());
  EXPECT_NEAR(mean, 66'000, 1500);
}

TEST(Pool, UnevenShardsMergeInProportion) {
  double ones = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Pool pool = pool_of(std::vector(1'000'000, 0.0), 8000, seed);
    pool.merge(pool_of(std::vector(1000, 1.0), 8000, seed));
    ones += std::reduce(pool.rows().columns[0].begin(), pool.rows().columns[0].end()) /
            real(pool.rows().size()) / 20;
  }
  EXPECT_NEAR(ones, 0.001, 0.0003);
}

TEST(Pool, ShardsWithOneSeedDoNotFavourTheSamePositions) {
  const Pool shard = pool_of(counting(100), 2000, 0);
  Pool all = shard;
  for (int copies = 1; copies < 1000; ++copies) all.merge(shard);
  std::vector<double> counts(100);
  for (const double row : all.rows().columns[0]) counts[static_cast<std::size_t>(row)] += 1;
  EXPECT_LT(unevenness(counts), 4);
}

}  // namespace
}  // namespace densketch
