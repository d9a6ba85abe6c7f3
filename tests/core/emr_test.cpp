#include "analysis/emr.h"

#include <cmath>
#include <set>

#include "base/numbers.h"
#include "estimate/mixture/pca.h"
#include "support.h"

namespace densketch {
namespace {

Rows normal_rows(std::size_t rows, std::size_t width) {
  Rows table(width);
  for (std::size_t j = 0; j < width; ++j) table.columns[j] = normal(rows, j);
  return table;
}

TEST(Pca, FindsTheAxesOfALattice) {
  // Once scaled, the columns are u, u and v, for independent u and v in {0, 1}.
  Rows table(3);
  table.columns = {{0, 0, 1e300, 1e300}, {5, 5, 6, 6}, {0, 1e-300, 0, 1e-300}};
  const Rows found = principal_components(table, 4);
  for (std::size_t i = 0; i < 4; ++i) {
    EXPECT_NEAR(found.columns[0][i], (i < 2 ? -1 : 1) / std::sqrt(2), 1e-12);
    EXPECT_NEAR(found.columns[1][i], i % 2 == 0 ? -0.5 : 0.5, 1e-12);
    EXPECT_NEAR(found.columns[2][i], 0, 1e-12);
    EXPECT_EQ(found.columns[3][i], 0);
  }
}

TEST(Emr, AcceptsOneRowInRootDWhenBothFitsAgree) {
  // One component is fitted in one iteration, so E' is E.
  for (const std::size_t width : {1, 4, 25}) {
    const EmrSample sample = emr_sample(normal_rows(8000, width), 1000, 1, 0);
    ASSERT_TRUE(std::ranges::is_sorted(sample.rows));
    EXPECT_NEAR(real(sample.rows.back()) / 1000 / std::sqrt(real(width)), 1, 0.1);
  }
}

TEST(Emr, GivesDistinctRowsWithTheirComponents) {
  for (const std::size_t rows : {1, 2, 300}) {
    Rows pool = normal_rows(rows, 3);
    pool.columns[1].assign(rows, 7);
    const Rows plane = principal_components(pool, 2);
    for (const std::size_t mixtures : {0, 4}) {
      for (const std::size_t count : {rows / 2, rows}) {
        const EmrSample sample = emr_sample(pool, count, mixtures, 1);
        ASSERT_EQ(sample.rows.size(), count);
        EXPECT_EQ(std::set(sample.rows.begin(), sample.rows.end()).size(), count);
        for (std::size_t i = 0; i < count; ++i) {
          const std::size_t row = sample.rows[i];
          EXPECT_EQ(sample.components[i],
                    (std::array{plane.columns[0][row], plane.columns[1][row]}));
        }
      }
    }
  }
}

}  // namespace
}  // namespace densketch
