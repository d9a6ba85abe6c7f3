#include <cmath>
#include <numbers>

#include "analysis/anomaly/kernels.h"
#include "analysis/anomaly/model.h"
#include "base/numbers.h"
#include "store/archive.h"
#include "support.h"

namespace densketch::anomaly {
namespace {

ON_EVERY_TARGET(Anomaly);

/// Some columns of a Gaussian whose neighbouring columns are correlated.
Gaussians chain(const std::vector<std::size_t>& columns) {
  Gaussian gaussian{.weight = 1};
  for (const std::size_t a : columns) {
    gaussian.mean.push_back(real(a) / 4);
    for (const std::size_t b : columns) {
      gaussian.covariance.push_back(std::pow(0.8, std::abs(real(a) - real(b))));
    }
  }
  return Gaussians({gaussian});
}

double squared_distance(const Gaussians& gaussians, const std::vector<double>& x) {
  const Whitener& whitener = gaussians.whitener(0);
  double sum = 0;
  for (std::size_t a = 0; a < x.size(); ++a) {
    double entry = whitener.shift[a];
    for (std::size_t b = 0; b <= a; ++b) entry += whitener.matrix[a * x.size() + b] * x[b];
    sum += entry * entry;
  }
  return sum;
}

Rows normal_rows(std::size_t count, std::size_t width, std::uint64_t seed) {
  Rows rows(width);
  for (std::size_t j = 0; j < width; ++j) rows.columns[j] = normal(count, seed + j);
  return rows;
}

std::vector<double> scores_of(const AnomalyModel& model, const Rows& rows) {
  std::vector<double> scores(rows.size());
  model.score(rows.batch(), scores.data());
  return scores;
}

TEST_P(Anomaly, ColumnsFollowTheirFormula) {
  const ColumnModel column(normal(1000), {});
  const std::vector<double> x = {0, 0.3, -2, 17, -1e9, infinity, not_a_number};
  const std::vector<double> z = column.standardised(x);
  for (std::size_t i = 0; i < 5; ++i) {
    const double s =
        (std::asinh((x[i] - column.centre) * column.per_scale) - column.mean) / column.deviation;
    EXPECT_NEAR(z[i], s / std::hypot(1, s / ColumnModel::reach), 1e-5);
  }
  EXPECT_NEAR(z[5], ColumnModel::reach, 0.02);
  EXPECT_EQ(z[6], 0);
}

TEST_P(Anomaly, GapsGiveTheGaussianOfTheOtherColumns) {
  const Gaussians whole = chain({0, 1, 2, 3, 4, 5});
  const Gaussians marginal = chain({0, 2, 5});
  const Cluster cluster = clusters_of(whole)[0];
  const std::vector<double> values = normal(6 * lane_stride);
  const Buffer<float> z(values.begin(), values.end());
  const auto row = [&](std::size_t i, const std::vector<std::size_t>& columns) {
    std::vector<double> x(columns.size());
    for (std::size_t j = 0; j < x.size(); ++j) x[j] = z[columns[j] * lane_stride + i];
    return x;
  };
  const Gaps gaps = {1, 3, 4};
  const std::vector<std::size_t> gapped = {7, 300};
  Buffer<float> squares(lane_stride);
  std::vector<double> scratch;
  measure(cluster, z.data(), 301, squares.data());
  const double added = cluster.marginalise(gaps, gapped, z.data(), squares.data(), scratch);

  EXPECT_NEAR(squares[299], squared_distance(whole, row(299, {0, 1, 2, 3, 4, 5})), 1e-4);
  EXPECT_NEAR(cluster.least_cost + added - 1.5 * std::log(2 * std::numbers::pi),
              -marginal.whitener(0).log_peak, 1e-9);
  for (const std::size_t i : gapped) {
    EXPECT_NEAR(squares[i], squared_distance(marginal, row(i, {0, 2, 5})), 1e-4);
    Buffer<float> filled = z;
    cluster.fill(gaps, &filled[i], scratch);
    Buffer<float> parts(z.size(), 0);
    BlockArray<float> shares{};
    shares[i] = 1;
    add_parts(cluster, filled.data(), shares.data(), 301, parts.data());
    EXPECT_NEAR(parts[i] + parts[2 * lane_stride + i] + parts[5 * lane_stride + i], squares[i],
                1e-4);
  }
}

TEST_P(Anomaly, ScoresOfNewRowsAreExponential) {
  const AnomalyModel model(normal_rows(3000, 5, 0), 0);
  const std::vector<double> scores = scores_of(model, normal_rows(5001, 5, 10));
  const auto above = std::ranges::count_if(scores, [](double score) { return score > 1; });
  EXPECT_NEAR(static_cast<double>(above), 500, 100);
}

TEST(AnomalyModel, IsSavedWholeAndWithoutItsRows) {
  Rows rows = normal_rows(3000, 3, 0);
  rows.columns[2] = rows.columns[1];
  const AnomalyModel model(rows, 0);
  std::string bytes;
  Writer writer(bytes);
  writer(model);
  AnomalyModel loaded;
  Reader reader(bytes);
  reader(loaded);

  Rows points = normal_rows(100, 3, 10);
  points.columns[0][5] = not_a_number;
  EXPECT_EQ(scores_of(loaded, points), scores_of(model, points));
  EXPECT_EQ(std::ranges::count_if(rows.columns[0],
                                  [&](const double& value) {
                                    const auto* start = reinterpret_cast<const char*>(&value);
                                    return bytes.find(start, 0, sizeof value) != std::string::npos;
                                  }),
            0);
}

}  // namespace
}  // namespace densketch::anomaly
