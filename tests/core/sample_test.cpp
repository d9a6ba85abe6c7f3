#include "densketch/sample.h"

#include <cmath>
#include <numeric>

#include "analysis/halving.h"
#include "analysis/nearest.h"
#include "base/numbers.h"
#include "support.h"

namespace densketch {
namespace {

ON_EVERY_TARGET(Halving);

double squared_distance(const Points& points, std::size_t a, std::size_t b) {
  double sum = 0;
  for (std::size_t j = 0; j < points.width(); ++j) sum += std::pow(points[a][j] - points[b][j], 2);
  return sum;
}

double kernel(const Points& points, std::size_t a, std::size_t b) {
  double dot = 0;
  double first = 1;
  double second = 1;
  double shared = 0;
  for (std::size_t j = 0; j < points.width(); ++j) {
    const double x = points[a][j];
    const double y = points[b][j];
    dot += x * y;
    first += x * x;
    second += y * y;
    shared += (std::abs(x) + std::abs(y) - std::abs(x - y)) / std::sqrt(real(points.width()));
  }
  const bool agree = points.label(a) == points.label(b);
  return -std::sqrt(squared_distance(points, a, b) + (agree ? 0.0 : 1.0)) +
         8 * std::pow(1 + squared_distance(points, a, b) / 8.0, -4) +
         4 * dot * dot / (first * second) + (agree ? shared : 0);
}

TEST_P(Halving, UsesItsKernelAndFindsEqualHalvesFarCloserThanChance) {
  constexpr std::size_t count = 206;
  const std::vector<double> values = normal(3 * count);
  std::vector<std::uint32_t> labels(count);
  std::fill_n(labels.begin(), 60, 7);
  const Points points(Batch::of_rows(values, 3), labels);
  std::vector<std::uint32_t> all(count);
  std::iota(all.begin(), all.end(), 0);

  Halver halver;
  const std::span<const float> signs = halver.signs_for(points, all);
  EXPECT_EQ(std::reduce(signs.begin(), signs.end()), 0);
  double discrepancy = 0;
  double by_chance = 0;
  for (std::size_t a = 0; a < count; ++a) {
    for (std::size_t b = 0; b < count; ++b) {
      const double expected = kernel(points, a, b);
      ASSERT_NEAR(halver.kernel[a * halver.pitch + b], expected, 1e-4);
      discrepancy += signs[a] * signs[b] * expected;
      by_chance += expected * (a == b ? 1 : -1.0 / (count - 1));
    }
  }
  EXPECT_LT(discrepancy, by_chance / 5);
}

TEST_P(Halving, EachPointFindsItsNearestCentre) {
  constexpr std::size_t count = 101;
  const std::vector<double> values = normal(3 * count);
  const Points points(Batch::of_rows(values, 3), {});
  Nearest nearest(count);
  Nearest::Spread spread;
  for (std::uint32_t centre = 0; centre < 5; ++centre)
    spread = nearest.offer(points, centre, centre, 0, count);

  double sum = 0;
  for (std::size_t row = 0; row < count; ++row) {
    const auto distance = [&](std::size_t centre) { return squared_distance(points, row, centre); };
    const std::size_t best = std::ranges::min({0UL, 1UL, 2UL, 3UL, 4UL}, {}, distance);
    ASSERT_EQ(nearest.cells[row], best);
    sum += distance(best);
  }
  EXPECT_NEAR(spread.sum, sum, 1e-3);
  EXPECT_EQ(spread.most, std::ranges::max(nearest.distances));
}

TEST(Sampler, AStreamGivesTheSampleOfTheWhole) {
  const std::vector<double> values = normal(300'000);
  const SampleOptions options{.size = 50, .seed = 3};
  Sampler sampler(options);
  std::vector<double> kept(values.size(), not_a_number);
  while (sampler.seen() < values.size()) {
    const std::size_t first = sampler.seen();
    for (const std::size_t row : sampler.offer(1000)) kept[first + row] = values[first + row];
    if (first == 100'000) sampler = Sampler::from_bytes(sampler.to_bytes());
  }
  std::vector<double> candidates;
  for (const std::uint64_t position : sampler.candidates()) candidates.push_back(kept[position]);

  const Sample sample = sampler.choose(Batch::of_rows(candidates));
  EXPECT_EQ(sample.positions, subsample(Batch::of_rows(values), options).positions);
  EXPECT_EQ(sample.weights, std::vector(50, 6000.0));
  EXPECT_EQ(candidates[sample.picks[9]], values[sample.positions[9]]);
  EXPECT_THROW(sampler.choose(Batch::of_rows(values)), Error);
}

}  // namespace
}  // namespace densketch
