#pragma once

#include <array>
#include <vector>

#include "analysis/change/counts.h"

namespace densketch::change {

/// Changes in the means of polynomials of normal scores. They find a broad change with about half
/// the rows that any one box needs, and, being ranks, are indifferent to units and outliers.
class SmoothScores {
 public:
  struct Score {
    double deviate = 0;
    /// In standard deviations of the polynomial.
    double effect = 0;
  };

  SmoothScores(const Layout& layout, const Counts& after, const Counts& before);

  /// The location, spread or tails of a column's panel, or the dependence of a pair's.
  Score score(Cause cause, const Panel& panel) const;

 private:
  struct Scores {
    alignas(64) std::array<float, column_cells> cells;
    alignas(64) std::array<float, most_bands> bands;
  };

  const Counts& after_;
  const Counts& before_;
  /// Each cell's and band's normal score among both sides together. All zero for text.
  std::vector<Scores> columns_;
};

}  // namespace densketch::change
