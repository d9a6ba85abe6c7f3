#include "densketch/change.h"

#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "analysis/change/clock.h"
#include "analysis/change/contrast.h"
#include "analysis/change/counter.h"
#include "analysis/change/kernels.h"
#include "support.h"

namespace densketch::change {
namespace {

ON_EVERY_TARGET(Changes);

Schema numbers(std::size_t width) { return {std::vector<ColumnSpec>(width)}; }

Rows rows_of(std::span<const double> values, std::size_t width) {
  Rows rows(width);
  rows.append(Batch::of_rows(values, width));
  return rows;
}

TEST(Deviate, IsStandardNormalForBinomialCounts) {
  for (const double share : {0.02, 0.5, 0.97}) {
    const std::vector<double> a = draw(std::binomial_distribution(1000, share), 20'000, 1);
    const std::vector<double> b = draw(std::binomial_distribution(8000, share), 20'000, 2);
    double beyond = 0;
    for (std::size_t i = 0; i < a.size(); ++i)
      beyond += std::abs(deviate(a[i], b[i], 1000, 8000)) > 1.96 ? 1 : 0;
    EXPECT_NEAR(beyond / real(a.size()), 0.05, 0.007);
  }
}

TEST_P(Changes, BoxesHaveTheDeviatesOfDoublePrecisionAtAnyCount) {
  for (const float n : {40.0F, 1e3F, 1e6F, 1e9F}) {
    const float m = 7 * n;
    Buffer<float> after;
    Buffer<float> before;
    for (const float share : {0.0F, 1e-3F, 0.03F, 0.4F, 0.6F, 0.9F, 0.99F, 1.0F}) {
      for (const float errors : {-30.0F, -5.0F, -1.0F, 0.0F, 0.5F, 3.0F, 8.0F, 100.0F}) {
        before.push_back(share * m);
        after.push_back(
            std::clamp(share * n + errors * std::sqrt(n * share * (1 - share) + 1), 0.0F, n));
      }
    }
    Buffer<float> deviates(after.size());
    Buffer<float> effects(after.size());
    contrast_boxes(after.data(), before.data(), after.size(), {n, m}, deviates.data(),
                   effects.data());
    for (std::size_t i = 0; i < after.size(); ++i) {
      // A float cannot count the few rows outside a box of very many.
      if (n > 1e3 && before[i] == m) continue;
      const double expected = deviate(after[i], before[i], n, m);
      EXPECT_NEAR(deviates[i], expected, 0.03 + 0.002 * std::abs(expected)) << n << " " << i;
    }
  }
}

TEST_P(Changes, BoxesAreCountedAsBruteForceCountsThem) {
  std::vector<double> values = normal(9003);
  for (std::size_t i = 0; i < values.size(); i += 7) values[i] = not_a_number;
  for (std::size_t i = 1; i < values.size(); i += 3) values[i] = std::exp(3 * values[i]);
  const Rows rows = rows_of(values, 3);
  const Layout layout(std::array{rows.batch()}, numbers(3), 64, 1000);
  const Counts counts = count(layout, rows);
  Contrast contrast;
  contrast.measure(layout, counts, counts, Tolerance({}));

  for (const Group& group : layout.groups()) {
    if (group.cause != Cause::box || group.level != 3) continue;
    const Panel& panel = layout.panels()[group.panel];
    const auto box_of = [&](std::size_t column, std::size_t row) {
      std::size_t cell = 0;
      while (cell + 1 < column_cells &&
             rows.columns[column][row] >= layout.rulers()[column].value(real(cell + 1)))
        ++cell;
      if (panel.rank() == 2) cell = layout.rulers()[column].band_of(static_cast<Cell>(cell));
      return cell >> (panel.levels - group.level);
    };
    std::vector<double> expected(group.size);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (std::isnan(rows.columns[panel.first][row] + rows.columns[panel.second][row])) continue;
      const std::size_t first = box_of(panel.first, row);
      expected[panel.rank() == 1 ? first : first << group.level | box_of(panel.second, row)] += 1;
    }
    for (std::size_t box = 0; box < group.size; ++box) {
      EXPECT_NEAR(contrast.support[group.offset + box], expected[box], 1);
    }
  }
  EXPECT_EQ(counts.missing[0] + counts.missing[1] + counts.missing[2], 1287);
}

TEST(Frequent, BoundsEveryCountThroughMergesAndFading) {
  std::map<double, double> exact;
  Frequent all;
  for (std::uint64_t part = 0; part < 4; ++part) {
    all.scale(0.5);
    for (auto& [value, count] : exact) count *= 0.5;
    Frequent values;
    for (const double x :
         draw(std::lognormal_distribution<double>(3 + real(part), 3), 20'000, part)) {
      values.add(std::floor(x));
      exact[std::floor(x)] += 1;
    }
    all.merge(values);
  }
  for (const auto& [value, count] : exact) {
    const Frequent::Entry found = all.find(value);
    EXPECT_LE(found.count, count);
    EXPECT_GE(found.most(), count);
    EXPECT_LE(found.missed, all.total() / Frequent::capacity);
  }
  EXPECT_EQ(all.find(-0.0).count, exact[0]);
}

/// The rows and seconds of each window that closes.
std::vector<std::pair<double, double>> windows_of(const std::vector<double>& times,
                                                  Stretch window) {
  const Batch rows{.rows = times.size(), .times = Column{.data = times.data()}};
  std::vector<std::pair<double, double>> closed;
  Clock clock;
  double open = 0;
  for (std::size_t first = 0; first < rows.rows;) {
    const Clock::Step step = clock.advance(rows, first, window);
    first += step.rows;
    open += real(step.rows);
    if (step.closed) closed.emplace_back(std::exchange(open, 0), step.closed->seconds);
  }
  return closed;
}

TEST(Clock, AlignsWindowsKeepsLateRowsAndClosesAGapAsOne) {
  const std::vector<std::pair<double, double>> expected = {{2, 6}, {4, 10}, {0, 980}, {1, 10}};
  EXPECT_EQ(windows_of({4, 9, 10, 3, not_a_number, 19, 1005, 1010}, {10, true}), expected);
}

TEST(Clock, RecoversFromAWildTime) {
  std::vector<double> times(1000);
  std::iota(times.begin(), times.end(), 0);
  times[15] = 1e18;
  const auto closed = windows_of(times, {10, true});
  EXPECT_GE(closed.size(), 87);
  EXPECT_EQ(closed.back(), std::pair(10.0, 10.0));
}

TEST(ChangeDetector, RefusesCodesOutsideTheDictionaryAndStaysAsItWas) {
  ChangeDetector detector({.texts = {"status"}});
  const std::vector<std::uint32_t> codes = {0, TextColumn::missing, 1};
  const std::vector<std::string> dictionary = {"ok"};
  EXPECT_THROW(detector.update({.rows = 3}, std::array{TextColumn{codes, dictionary}}), Error);
  EXPECT_EQ(detector.status().rows, 0);
}

}  // namespace
}  // namespace densketch::change
