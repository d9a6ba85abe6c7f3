#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "analysis/change/counts.h"

namespace densketch::change {

/// Cells [first, end) along one side of a panel.
struct Run {
  std::size_t first = 0;
  std::size_t end = 1;
};

/// A column's panel has one cell along its second side.
using Runs = std::array<Run, 2>;

struct Box {
  Runs runs = {};
  double deviate = 0;
  /// Shares of the rows.
  double before = 0;
  double after = 0;
};

/// Finds the box of a column's or a pair's panel, dyadic or not, that changed most.
class BoxSearch {
 public:
  BoxSearch(const Layout& layout, const Panel& panel, const Counts& after, const Counts& before);

  /// The box that is feature `member` of a level.
  Runs dyadic(std::size_t level, std::size_t member) const;
  /// Moves each edge in turn to where the change is most surprising and keeps its sign.
  Box refine(Runs start) const;
  /// The best that starts from a half or a quadrant.
  Box broadest() const;

 private:
  Box measure(Runs runs) const;
  Box simplified(Box box) const;
  /// The runs that differ from this one by an edge. Along text, a box is one cell or all rare ones.
  std::vector<Run> moves(std::size_t side, Run run) const;

  std::array<std::size_t, 2> sides_;
  std::array<bool, 2> is_text_;
  /// Sums over all cells below and left of each corner.
  std::vector<double> after_;
  std::vector<double> before_;
};

}  // namespace densketch::change
