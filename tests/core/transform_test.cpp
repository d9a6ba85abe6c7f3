#include <cmath>
#include <numeric>

#include "base/numbers.h"
#include "estimate/denoise.h"
#include "estimate/shrinkage.h"
#include "estimate/wavelet.h"
#include "support.h"

namespace densketch {
namespace {

ON_EVERY_TARGET(Transform);

std::vector<float> noise(std::size_t count) {
  const std::vector<double> values = normal(count);
  return {values.begin(), values.end()};
}

TEST(Wavelet, IsOrthogonalWithFourVanishingMoments) {
  for (std::size_t shift = 0; shift < 8; shift += 2) {
    const auto& taps = smooth_filter.taps;
    EXPECT_NEAR(std::inner_product(taps.begin() + shift, taps.end(), taps.begin(), 0.0),
                shift == 0 ? 0.5 : 0, 1e-7);
  }
  for (int power = 0; power < 4; ++power) {
    double moment = 0;
    for (std::size_t k = 0; k < 8; ++k) moment += detail_filter.taps[k] * std::pow(k, power);
    EXPECT_NEAR(moment, 0, 1e-5);
  }
}

TEST_P(Transform, FilterMatchesItsDefinition) {
  for (const std::ptrdiff_t size : {5, 101, 70'001}) {
    const std::vector<float> in = noise(static_cast<std::size_t>(size));
    for (const std::size_t taps : {4, 5, 8, 9}) {
      const std::vector<float> weights = noise(taps);
      const Filter filter{weights, -45, 13};
      std::vector<float> out(in.size());
      apply(filter, in, out.data());
      for (std::ptrdiff_t i = 0; i < size; ++i) {
        double expected = 0;
        for (std::ptrdiff_t k = 0; k < std::ssize(weights); ++k) {
          expected += weights[k] * in[(i - 45 + 13 * k + 50 * size) % size];
        }
        ASSERT_NEAR(out[i], expected, 1e-5);
      }
    }
  }
}

TEST_P(Transform, OneLevelReconstructsPerfectly) {
  const std::vector<float> in = noise(1003);
  std::vector<float> band(in.size());
  std::vector<float> sum(in.size());
  for (const WaveletFilter& wavelet : {smooth_filter, detail_filter}) {
    const Filter filter = wavelet.at(3, 17);
    apply(filter, in, band.data());
    apply_and_add(filter.adjoint(), band, sum.data());
  }
  for (std::size_t i = 0; i < in.size(); ++i) ASSERT_NEAR(sum[i], in[i], 1e-5);
}

const std::vector<std::vector<std::size_t>> shapes = {
    {3008}, {61, 50}, {20, 21, 22}, {11, 12, 13, 14}};

TEST_P(Transform, DenoiserKeepsWhatIsSignificant) {
  for (const auto& shape : shapes) {
    Field counts(shape);
    std::ranges::copy(draw(std::uniform_real_distribution<float>(0, 1e9), counts.size()),
                      counts.values.begin());
    const Field mean = denoise(counts, 3).mean;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      ASSERT_NEAR(mean.values[i], counts.values[i], 1e4);
    }
  }
}

TEST_P(Transform, HalvingTheLatticeAliasesLittle) {
  for (const auto& shape : std::vector<std::vector<std::size_t>>{{3001}, {200, 104}}) {
    for (const double width : {1.0, 3.0, 10.0}) {
      Field counts(shape);
      for (std::size_t i = 0; i < counts.size(); ++i) {
        const double x = real(i % shape.back()) - real(shape.back()) / 2;
        const double y = shape.size() == 1 ? 0 : real(i / shape.back()) - real(shape[0]) / 2;
        counts.values[i] =
            static_cast<float>(1e12 * std::exp(-(x * x + y * y) / (2 * width * width)));
      }
      const Field mean = denoise(counts, 6).mean;
      for (std::size_t i = 0; i < counts.size(); ++i)
        ASSERT_NEAR(mean.values[i], counts.values[i], 1e9);
    }
  }
}

TEST_P(Transform, DenoiserRemovesPoissonNoiseAndKeepsTheMass) {
  for (const auto& shape : shapes) {
    Field counts(shape);
    std::ranges::copy(draw(std::poisson_distribution<int>(20), counts.size()),
                      counts.values.begin());
    // As linear binning does, which the noise model assumes.
    for (std::size_t j = 0; j < counts.rank(); ++j) {
      const Field raw = counts;
      const auto step = static_cast<std::ptrdiff_t>(counts.stride(j));
      apply({std::array{0.F, 0.11F, 0.78F, 0.11F, 0.F}, -2 * step, step}, raw.values,
            counts.values.data());
    }
    const auto variance = [](const Field& field) {
      double sum = 0;
      for (const float value : field.values) sum += (value - 20) * (value - 20);
      return sum / real(field.size());
    };
    const Field mean = denoise(counts, shape.size() == 1 ? 8 : 3).mean;
    EXPECT_LT(variance(mean), variance(counts) / 20);
    EXPECT_NEAR(totals_of(mean.values).sum / totals_of(counts.values).sum, 1, 1e-5);
  }
}

TEST_P(Transform, SharpeningUndoesHalfACellOfVariance) {
  const auto bell = [](double x, double variance) {
    return std::exp(-x * x / (2 * variance)) / std::sqrt(variance);
  };
  std::vector<float> values(101);
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<float>(bell(real(i) - 50, 16.5));
  std::vector<float> flux(values.size());
  sharpen(values, 1, flux.data());
  for (std::size_t i = 0; i < values.size(); ++i)
    EXPECT_NEAR(values[i], bell(real(i) - 50, 16), 2e-5);

  std::vector<float> spike = {0, 0, 0, 1, 1000, 1, 0, 0, 0};
  sharpen(spike, 1, flux.data());
  EXPECT_GE(std::ranges::min(spike), 0);
}

}  // namespace
}  // namespace densketch
