#include "estimate/series/series.h"

#include <boost/math/special_functions/daubechies_scaling.hpp>
#include <map>
#include <numbers>

#include "estimate/series/threshold.h"
#include "estimate/series/transform.h"
#include "estimate/wavelet.h"
#include "literal_series.h"
#include "support.h"

namespace densketch {
namespace {

ON_EVERY_TARGET(SeriesKernels);

/// Lumpy rows in the unit cube, on a lattice where the table is exact at every level.
std::vector<double> rows_in_cube(std::size_t count, std::uint64_t seed = 0) {
  std::vector<double> values = draw(std::uniform_real_distribution<double>(), count, seed);
  for (double& value : values) value = std::floor(std::pow(value, 3) * 4096) / 4096;
  return values;
}

Basis on_cube(const char* wavelet, std::size_t level, std::size_t columns) {
  return {wavelet, level, std::vector(columns, Interval{0, 1})};
}

/// In the order of the literal series.
std::vector<double> coefficients_of(const SeriesSums& sums) {
  const Basis& basis = sums.basis();
  std::map<std::pair<std::size_t, std::size_t>, std::vector<double>> bands;
  Transform(basis.wavelet(), coarsest_level(basis.level), basis.level)
      .analyse(scaling_coefficients(sums), [&](const Band& band) {
        bands[{band.level, band.kind}].assign(band.values.begin(), band.values.end());
      });
  std::vector<double> all;
  for (const auto& [key, values] : bands) all.insert(all.end(), values.begin(), values.end());
  return all;
}

double largest_difference(const SeriesSums& sums, const LiteralSeries& literal) {
  const std::vector<double> found = coefficients_of(sums);
  if (found.size() != literal.terms.size()) return infinity;
  double largest = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const double difference = std::abs(found[i] - literal.terms[i].coefficient);
    if (!(difference <= largest)) largest = difference;
  }
  return largest;
}

TEST(Wavelet, FiltersAreOrthonormalAndTheirMomentsVanish) {
  for (std::size_t moments = 2; moments <= Wavelet::max_moments; ++moments) {
    for (const std::string family : {"db", "sym"}) {
      const auto taps = Wavelet::named(family + std::to_string(moments)).filter();
      ASSERT_EQ(taps.size(), 2 * moments);
      for (std::size_t order = 0; order < moments; ++order) {
        double overlap = 0;
        double moment = 0;
        for (std::size_t k = 0; k < taps.size(); ++k) {
          if (k >= 2 * order) overlap += taps[k] * taps[k - 2 * order];
          moment += (k % 2 == 0 ? 1 : -1) * taps[k] * std::pow(real(k) / real(moments), order);
        }
        EXPECT_NEAR(overlap, order == 0 ? 1 : 0, 1e-14) << family << moments;
        EXPECT_NEAR(moment, 0, 1e-13) << family << moments;
      }
    }
  }
}

TEST(Wavelet, Sym4IsTheDefaultMethodsFilter) {
  const auto taps = Wavelet::named("sym4").filter();
  for (std::size_t k = 0; k < taps.size(); ++k) {
    EXPECT_NEAR(taps[k] / std::numbers::sqrt2, smooth_filter.taps[k], 1e-7);
  }
}

/// Checks the filter, the table, and the interpolation between its steps.
template <int Totals>
void expect_boosts_function(double tolerance) {
  const boost::math::daubechies_scaling<double, Totals> phi(/*grid_refinements=*/14);
  const Wavelet& wavelet = Wavelet::named("db" + std::to_string(Totals));
  for (const double x : draw(std::uniform_real_distribution<double>(), 1000)) {
    const double on_table = std::floor(x * Wavelet::steps);
    for (std::size_t t = 0; t < wavelet.support(); ++t) {
      const double shift = real(wavelet.support() - 1 - t);
      ASSERT_NEAR(wavelet.translates_at(on_table)[t], phi(on_table / Wavelet::steps + shift),
                  1e-13);
      ASSERT_NEAR(wavelet.translates_at(x * Wavelet::steps)[t], phi(x + shift), tolerance);
    }
  }
}

TEST(Wavelet, ScalingFunctionsAreBoosts) {
  expect_boosts_function<2>(4e-3);
  expect_boosts_function<3>(1e-4);
  expect_boosts_function<4>(2e-6);
}

TEST_P(SeriesKernels, CoefficientsAreTheLiteralMeans) {
  for (const Basis& basis :
       {on_cube("sym4", 7, 1), on_cube("db10", 6, 1), on_cube("sym5", 3, 2), on_cube("db2", 6, 2),
        on_cube("db3", 2, 3), on_cube("db2", 2, 4), on_cube("db2", 1, 5), on_cube("haar", 1, 8)}) {
    const std::vector<double> values = rows_in_cube(21 * basis.rank());
    SeriesSums sums(basis);
    sums.add(Batch::of_rows(values, basis.rank()));
    LiteralSeries literal(basis);
    literal.fit(values, basis.rank());
    EXPECT_LT(largest_difference(sums, literal), 1e-11) << basis.wavelet_name << basis.rank();
  }
}

TEST_P(SeriesKernels, EightColumnsOfOverlappingFunctionsAreProducts) {
  // The literal series would have 1.7 million terms, so this checks equation 10 at the fine level.
  const Basis basis = on_cube("db2", 1, 8);
  const std::vector<double> row = rows_in_cube(8);
  SeriesSums sums(basis);
  sums.add(Batch::of_rows(row, 8));
  const Tabulated phi = phi_of(basis.wavelet());
  for (std::size_t entry = 0; entry < basis.size(); ++entry) {
    double product = 1;
    for (std::size_t j = 8, rest = entry; j-- > 0; rest /= basis.extent()) {
      product *= phi(2 * row[j] - (real(rest % basis.extent()) - 2));
    }
    ASSERT_NEAR(sums.sums()[entry], product, 1e-13);
  }
}

TEST(Series, EachRowIsTheRecursiveUpdate) {
  const Basis basis = on_cube("db3", 3, 2);
  const std::vector<double> values = rows_in_cube(40);
  SeriesSums sums(basis);
  LiteralSeries literal(basis);
  for (std::size_t i = 0; i < values.size(); i += 2) {
    const auto row = std::span(values).subspan(i, 2);
    sums.add(Batch::of_rows(row, 2));
    literal.update(row);
    ASSERT_LT(largest_difference(sums, literal), 1e-12);
  }
}

TEST_P(SeriesKernels, DensityIsTheLiteralThresholdedSeries) {
  for (const Basis& basis : {on_cube("sym4", 7, 1), on_cube("db2", 3, 2), on_cube("db2", 2, 3)}) {
    const std::size_t rank = basis.rank();
    const std::vector<double> values = rows_in_cube(100 * rank);
    const std::vector<double> points = rows_in_cube(19 * rank, 1);
    const std::vector columns(rank, ColumnSpec{.bounds = {0, 1}});
    LiteralSeries raw(basis);
    raw.fit(values, rank);
    for (const Threshold rule : {Threshold::none, Threshold::hard, Threshold::soft}) {
      LiteralSeries literal = raw;
      if (rule != Threshold::none) literal.threshold(rule == Threshold::soft);
      SeriesSummary summary(columns, {basis.wavelet_name, basis.level, rule}, 1'000'000);
      const Batch rows = Batch::of_rows(values, rank);
      summary.add(rows, tally_of(rows, columns));
      const Series series(summary);
      std::vector<double> found(points.size() / rank);
      series.evaluate({}, Batch::of_rows(points, rank), Scale::linear, found.data());
      for (std::size_t i = 0; i < found.size(); ++i) {
        EXPECT_NEAR(found[i], literal.pdf(std::span(points).subspan(i * rank, rank)), 1e-9);
      }
    }
  }
}

}  // namespace
}  // namespace densketch
