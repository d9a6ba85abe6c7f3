#include "estimate/curve.h"

#include <cmath>

#include "estimate/spline.h"
#include "support.h"

namespace densketch {
namespace {

ON_EVERY_TARGET(Evaluation);

double b_spline(double t) {
  const auto cube = [](double x) { return std::pow(std::max(x, 0.0), 3); };
  return (cube(2 - std::abs(t)) - 4 * cube(1 - std::abs(t))) / 6;
}

TEST_P(Evaluation, CurveIsTheDerivativeOfItsCdf) {
  const Warp warp({{0, 0.5}, {30, 2}});
  const Axis axis{warp, warp(-20), (warp(80) - warp(-20)) / 99, 100};
  const Curve curve(axis, draw(std::uniform_real_distribution<double>(1, 5), 103),
                    {.edge = -15, .mass = 3, .reach = 40}, {.edge = 70, .mass = 10});
  const std::vector<double> x = draw(std::cauchy_distribution<double>(10, 20), block_rows);
  BlockArray<double> densities;
  curve.density(x.data(), x.size(), densities.data());
  BlockArray<double> logs = densities;
  curve.take_logs(x.data(), x.size(), 1, logs.data());
  BlockArray<double> again;
  curve.cdf(x.data(), x.size(), again.data());
  curve.quantile(again.data(), x.size(), again.data());
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double slope = (curve.cdf(x[i] + 1e-5) - curve.cdf(x[i] - 1e-5)) / 2e-5;
    ASSERT_NEAR(densities[i], slope, 1e-8) << x[i];
    ASSERT_NEAR(std::exp(logs[i]), densities[i], 1e-14);
    if (x[i] > -55) {
      ASSERT_NEAR(curve.quantile(curve.cdf(x[i])), x[i], 1e-6);
      ASSERT_NEAR(again[i], x[i], 1e-6);
    }
  }
  EXPECT_EQ(curve.cdf(-55), 0);
  EXPECT_EQ(curve.cdf(infinity), 1);
  EXPECT_NEAR(curve.cdf(70 - 1e-9), curve.cdf(70 + 1e-9), 1e-9);
}

TEST_P(Evaluation, ContractionIsATensorProductSpline) {
  constexpr std::size_t nodes = 6;
  constexpr std::size_t count = 37;
  std::vector<std::size_t> strides;
  std::vector<std::vector<double>> positions;
  std::vector<Stencils> stencils;
  for (std::size_t size = nodes; strides.size() < 4; size *= nodes) {
    strides.insert(strides.begin(), size / nodes);
    positions.push_back(
        draw(std::uniform_real_distribution<double>(1, nodes - 2), block_rows, size));
    make_stencils(positions.back().data(), count, stencils.emplace_back());
    const std::vector<double> entries = normal(size);
    const std::vector<float> table(entries.begin(), entries.end());

    BlockArray<double> sums;
    contract(table.data(), strides, stencils.data(), count, sums.data());
    for (std::size_t i = 0; i < count; ++i) {
      double expected = 0;
      for (std::size_t entry = 0; entry < size; ++entry) {
        double weight = 1;
        for (std::size_t j = 0; j < strides.size(); ++j) {
          weight *= b_spline(positions[j][i] - real(entry / strides[j] % nodes));
        }
        expected += weight * table[entry];
      }
      ASSERT_NEAR(sums[i], expected, 1e-5);
    }
  }
}

}  // namespace
}  // namespace densketch
