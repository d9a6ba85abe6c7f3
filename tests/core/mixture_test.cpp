#include <cmath>
#include <numbers>
#include <numeric>

#include "base/numbers.h"
#include "base/threads.h"
#include "estimate/mixture/fit.h"
#include "support.h"

namespace densketch {
namespace {

ON_EVERY_TARGET(MixtureKernels);

using Values = std::vector<double>;

/// Unit normal clusters, `gap` apart in every column. Row i is of cluster i % clusters.
Values clustered(std::size_t rows, std::size_t width, std::size_t clusters, double gap) {
  Values values = normal(rows * width);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] += gap * real(i / width % clusters);
  return values;
}

Values log_densities(const Mixture& mixture, const Values& rows) {
  Values logs(rows.size() / mixture.width());
  mixture.log_density(Batch::of_rows(rows, mixture.width()), logs.data());
  return logs;
}

/// Component k has the mean (k, k ...), variances 1 + k, and one correlation between all columns.
/// Such a matrix has a known inverse and determinant, so the density needs no factoring.
struct Equicorrelated {
  static constexpr std::size_t components = 3;
  std::size_t width;
  double correlation;

  MixtureParameters parameters() const {
    MixtureParameters all;
    for (std::size_t k = 0; k < components; ++k) {
      all.weights.push_back(real(k + 1) / 6);
      all.means.insert(all.means.end(), width, real(k));
      for (std::size_t entry = 0; entry < width * width; ++entry) {
        const double share = entry % (width + 1) == 0 ? 1 : correlation;
        if (share != 0) all.covariances.push_back(share * real(k + 1));
      }
    }
    return all;
  }

  double term(std::size_t k, const double* x) const {
    double sum = 0;
    double squares = 0;
    for (std::size_t j = 0; j < width; ++j) {
      sum += x[j] - real(k);
      squares += std::pow(x[j] - real(k), 2);
    }
    const double along = 1 + real(width - 1) * correlation;
    const double across = 1 - correlation;
    const double distance = (squares - correlation * sum * sum / along) / across / real(k + 1);
    const double volume =
        std::pow(2 * std::numbers::pi * real(k + 1) * across, real(width)) * along / across;
    return real(k + 1) / 6 * std::exp(-distance / 2) / std::sqrt(volume);
  }
  double density(const double* x) const { return term(0, x) + term(1, x) + term(2, x); }
};

void expect_one_iteration(const Equicorrelated& law, std::size_t rows, double gap) {
  const std::size_t width = law.width;
  const Values x = clustered(rows, width, 3, gap);
  const Values weights = draw(std::exponential_distribution<double>(), rows);
  Batch batch = Batch::of_rows(x, width);
  batch.weights = Column{.data = weights.data()};
  MixtureOptions options{
      .components = 3, .max_iterations = 0, .ridge = 0, .start = law.parameters()};
  if (law.correlation == 0) options.covariance = Covariance::diagonal;

  const Values logs = log_densities(fit_mixture(batch, options).mixture, x);
  for (std::size_t i = 0; i < rows; ++i) {
    ASSERT_NEAR(logs[i], std::log(law.density(&x[i * width])), 1e-10);
  }

  options.max_iterations = 1;
  const MixtureParameters found = fit_mixture(batch, options).mixture.parameters();
  auto covariance = found.covariances.begin();
  for (std::size_t k = 0; k < 3; ++k) {
    Values shares(rows);
    for (std::size_t i = 0; i < rows; ++i) {
      shares[i] = weights[i] * law.term(k, &x[i * width]) / law.density(&x[i * width]);
    }
    const double total = std::reduce(shares.begin(), shares.end());
    const auto average = [&](auto of_row) {
      double sum = 0;
      for (std::size_t i = 0; i < rows; ++i) sum += shares[i] * of_row(&x[i * width]);
      return sum / total;
    };
    ASSERT_NEAR(found.weights[k], total / std::reduce(weights.begin(), weights.end()), 1e-10);
    const double* mean = &found.means[k * width];
    for (std::size_t a = 0; a < width; ++a) {
      ASSERT_NEAR(mean[a], average([&](const double* row) { return row[a]; }), 1e-9);
      for (std::size_t b = 0; b < width; ++b) {
        if (law.correlation == 0 && a != b) continue;
        const auto product = [&](const double* row) {
          return (row[a] - mean[a]) * (row[b] - mean[b]);
        };
        ASSERT_NEAR(*covariance++, average(product), 1e-9);
      }
    }
  }
}

TEST_P(MixtureKernels, AnIterationMatchesItsDefinition) {
  for (const std::size_t width : {1, 2, 3, 4, 7, 33}) {
    for (const double correlation : {0.0, 0.4}) {
      SCOPED_TRACE(testing::Message() << width << " columns, correlation " << correlation);
      expect_one_iteration({width, correlation}, width < 4 ? 4001 : 501, 1);
    }
  }
}

TEST(Mixture, BicFindsTheNumberOfClusters) {
  for (const std::size_t clusters : {1, 2, 5, 11}) {
    const Values x = clustered(300 * clusters, 2, clusters, 7);
    EXPECT_EQ(fit_mixture(Batch::of_rows(x, 2), {}).mixture.size(), clusters);
  }
}

TEST(Mixture, ThreadsChangeNothing) {
  const Values x = clustered(30'000, 3, 4, 2);
  std::vector<Values> logs;
  for (const int threads : {1, 2}) {
    with_threads(threads, [&] {
      logs.push_back(log_densities(fit_mixture(Batch::of_rows(x, 3), {}).mixture, x));
    });
  }
  EXPECT_EQ(logs[0], logs[1]);
}

TEST(Mixture, FollowsAChangeOfUnits) {
  const Values x = clustered(2000, 2, 3, 5);
  const Values plain = log_densities(fit_mixture(Batch::of_rows(x, 2), {}).mixture, x);
  for (const auto& [scale, offset] : {std::pair(1e-190, 0.0), {1e190, 0.0}, {1.0, 1.7e9}}) {
    Values moved = x;
    for (double& value : moved) value = value * scale + offset;
    const Values logs = log_densities(fit_mixture(Batch::of_rows(moved, 2), {}).mixture, moved);
    for (std::size_t i = 0; i < logs.size(); ++i) {
      ASSERT_NEAR(logs[i] + 2 * std::log(scale), plain[i], 1e-4) << scale;
    }
  }
}

TEST_P(MixtureKernels, AwkwardRowsGiveAFiniteMixture) {
  Values collinear = normal(600);
  for (std::size_t i = 0; i < collinear.size(); i += 2) collinear[i + 1] = 2 * collinear[i];
  Values outliers = normal(600);
  outliers[0] = outliers[1] = 1e200;
  outliers[7] = -1e12;
  const Values ties = draw(std::bernoulli_distribution(0.1), 600);
  for (const Values& x : {collinear, outliers, ties, Values(600, 7), Values{0, 0}, normal(4),
                          Values{5e-324, 0, 0, 0}}) {
    for (const Covariance kind :
         {Covariance::full, Covariance::tied, Covariance::diagonal, Covariance::spherical}) {
      for (const std::size_t components : {0, 1, 5}) {
        for (const std::optional<double> ridge : {std::optional<double>(), {0.0}, {1e-6}}) {
          const MixtureOptions options{
              .components = components, .covariance = kind, .ridge = ridge};
          const Mixture mixture = fit_mixture(Batch::of_rows(x, 2), options).mixture;
          const Values weights = mixture.parameters().weights;
          ASSERT_NEAR(std::reduce(weights.begin(), weights.end()), 1, 1e-9);
          for (const double log : log_densities(mixture, x)) ASSERT_TRUE(std::isfinite(log));
        }
      }
    }
  }
}

}  // namespace
}  // namespace densketch
