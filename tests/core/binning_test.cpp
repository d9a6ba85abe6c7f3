#include <cmath>
#include <numeric>

#include "summary/grid.h"
#include "summary/tally.h"
#include "support.h"

namespace densketch {
namespace {

ON_EVERY_TARGET(Binning);

Axis axis_over(Interval range, std::size_t nodes, const std::vector<Focus>& foci = {}) {
  const Warp warp(foci);
  const double origin = warp(range.low);
  return {warp, origin, (warp(range.high) - origin) / real(nodes - 1), nodes};
}

Grid grid_of(const Frame& frame, const Batch& rows, bool has_gaps) {
  Grid grid(frame);
  BlockReader(rows).for_each(0, rows.rows, [&](const Block& block, std::size_t first) {
    grid.add(block, first, has_gaps);
  });
  return grid;
}

/// Linear binning, a row and a corner at a time.
std::vector<double> binned_slowly(const Frame& frame, const Batch& rows) {
  std::vector<double> sums(frame.size() + frame.diagonal());
  for (std::size_t row = 0; row < rows.rows; ++row) {
    double weight = rows.weights ? value_at(*rows.weights, row) : 1;
    std::vector<double> values;
    std::vector<double> positions;
    for (const Dimension& along : frame.dimensions) {
      const double x = value_at(rows.columns[along.column], row);
      if (!along.usable.contains(x)) weight = 0;
      values.push_back(x + along.ties.step * Dither(along.column, 0)(row));
      const double position = along.axis.position(values.back() - along.shift(values));
      const auto slot = std::ranges::find(along.ties.atoms, x) - along.ties.atoms.begin();
      positions.push_back(along.ties.is_atom(x) ? along.axis.last() + 1 + static_cast<double>(slot)
                                                : std::clamp(position, 0.0, along.axis.last()));
    }
    for (unsigned corner = 0; weight > 0 && corner < 1U << frame.rank(); ++corner) {
      double share = weight;
      std::size_t entry = 0;
      for (std::size_t j = 0; j < frame.rank(); ++j) {
        const std::size_t node = static_cast<std::size_t>(positions[j]) + (corner >> j & 1);
        share *= 1 - std::abs(positions[j] - real(node));
        entry += node * frame.stride(j);
      }
      sums[entry] += share;
    }
  }
  return sums;
}

TEST_P(Binning, MatchesBruteForceInEveryRank) {
  constexpr std::size_t count = 1237;
  std::vector<double> values = normal(4 * count);
  for (std::size_t i = 0; i < values.size(); i += 7) values[i] = 0.25;
  const std::vector<Dimension> dimensions = {
      {.column = 0, .ties = {.atoms = {9, 0.25}}, .axis = axis_over({-2, 2}, 11)},
      {.column = 1, .ties = {.step = 0.3}, .axis = axis_over({-9, 9}, 13, {{-1, 0.1}, {1, 0.5}})},
      {.column = 2, .shear = {0.5, -1}, .axis = axis_over({-4, 4}, 9)},
      {.column = 3, .axis = axis_over({-3, 1e60}, 300, {{0, 1}})}};
  const std::vector<double> weights = draw(std::poisson_distribution<int>(2), count);

  for (const bool awkward : {false, true}) {
    Batch rows = Batch::of_rows(values, 4);
    if (awkward) {
      rows.weights = Column{.data = weights.data()};
      for (std::size_t i = 0; i < values.size(); i += 31) values[i] = not_a_number;
      values[19] = 1e55;
    }
    Frame frame;
    for (const Dimension& dimension : dimensions) {
      frame.dimensions.push_back(dimension);
      const Grid grid = grid_of(frame, rows, awkward);
      const std::vector<double> expected = binned_slowly(frame, rows);
      for (std::size_t i = 0; i < frame.size(); ++i) {
        ASSERT_NEAR(grid.sums()[i], expected[i], 1e-3) << "rank " << frame.rank() << " entry " << i;
      }
      EXPECT_NEAR(grid.weight(), std::reduce(expected.begin(), expected.end()), 1e-6);
    }
  }
}

TEST_P(Binning, SortedRowsMatchBruteForce) {
  std::vector<double> values = normal(5003);
  std::ranges::sort(values);
  Batch rows = Batch::of_rows(values);
  const Frame frame{{{.axis = axis_over({-4, 4}, 20)}}};
  const std::vector<double> weights = draw(std::uniform_real_distribution<double>(), 5003);
  for (int round = 0; round < 2; ++round, rows.weights = Column{.data = weights.data()}) {
    const Grid grid = grid_of(frame, rows, false);
    const std::vector<double> expected = binned_slowly(frame, rows);
    for (std::size_t i = 0; i < frame.size(); ++i) ASSERT_NEAR(grid.sums()[i], expected[i], 1e-3);
  }
}

TEST_P(Binning, TallyIsExactForAnyTypeAndStride) {
  std::vector<std::int16_t> values(5000);
  std::iota(values.begin(), values.end(), std::int16_t{-1000});
  std::vector<std::uint8_t> validity(400, 0xff);
  validity[1] = 0xfe;  // With the offset below, row 5.
  const Column backwards{.data = &values.back(), .type = Type::int16, .stride = -4};
  Column gappy = backwards;
  gappy.validity = validity.data();
  gappy.validity_offset = 3;

  const Tally tally = tally_of({.rows = 2500, .columns = {backwards, gappy}},
                               std::vector<ColumnSpec>{{}, {.bounds = {0, infinity}}});
  EXPECT_EQ(tally.used, 2500U);
  EXPECT_EQ(tally.columns[0].min, -999);
  EXPECT_EQ(tally.columns[0].max, 3999);
  EXPECT_DOUBLE_EQ(tally.columns[0].mean, 1500);
  EXPECT_TRUE(tally.columns[0].whole);
  EXPECT_EQ(tally.columns[1].out_of_bounds, 500U);
  EXPECT_EQ(tally.columns[1].present, 1999U);
  EXPECT_DOUBLE_EQ(tally.columns[1].mean, (2000.0 * 2000 - 3989) / 1999);
}

TEST(Warp, IsSmoothAndInvertible) {
  // The focus at 3.1 is nowhere the nearest.
  const Warp warp({{1e6, 2}, {0, 1e-3}, {3, 1}, {3.1, 900}, {-50, 4}});
  EXPECT_EQ(warp.pieces().size(), 4U);
  for (const double x : draw(std::cauchy_distribution<double>(0, 10), 2000)) {
    EXPECT_NEAR(warp.inverse(warp(x)), x, 1e-9 * (1 + std::abs(x)));
    const double step = 1e-5 / warp.slope(x);
    EXPECT_NEAR((warp(x + step) - warp(x - step)) / 2e-5, 1, 1e-4);
  }
}

TEST(Remap, GivesWhatBinningOnTheNewFrameWould) {
  constexpr std::size_t count = 2'000'000;
  std::vector<double> values = normal(2 * count);
  for (std::size_t i = 0; i < count; ++i) values[2 * i + 1] += values[2 * i];
  const Batch rows = Batch::of_rows(values, 2);
  const Frame from{{{.column = 0, .axis = axis_over({-6, 6}, 70)},
                    {.column = 1, .axis = axis_over({-9, 9}, 80)}}};
  const Frame to{{{.column = 0, .axis = axis_over({-7, 8}, 60, {{0, 3}})},
                  {.column = 1, .shear = {1}, .axis = axis_over({-7, 7}, 50)}}};

  const Grid moved = grid_of(from, rows, false).remapped(to, std::vector<Interval>(2));
  const Grid direct = grid_of(to, rows, false);
  double difference = 0;
  for (std::size_t i = 0; i < to.size(); ++i) {
    ASSERT_GE(moved.sums()[i], 0);
    difference += std::abs(moved.sums()[i] - direct.sums()[i]);
  }
  EXPECT_NEAR(std::reduce(moved.sums().begin(), moved.sums().end()), count, 1e-3);
  EXPECT_LT(difference / count, 0.01);
}

TEST(Remap, KeepsAnAtomOrSpreadsItOverItsStep) {
  const std::vector<double> values = {2, 2, 2, 7};
  const Axis axis = axis_over({0, 10}, 41);
  const Grid grid =
      grid_of({{{.ties = {.atoms = {2, 7}}, .axis = axis}}}, Batch::of_rows(values), false)
          .remapped({{{.ties = {.step = 0.75, .atoms = {7}}, .axis = axis}}},
                    std::vector<Interval>(1));
  for (const std::size_t entry : {7, 8, 9, 41}) EXPECT_NEAR(grid.sums()[entry], 1, 1e-12);
}

}  // namespace
}  // namespace densketch
