#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "analysis/change/layout.h"
#include "base/buffer.h"
#include "summary/frequent.h"

namespace densketch::change {

/// The rows of a stretch of time. All is zero where there are no times.
struct Pace {
  double rows = 0;
  double seconds = 0;
  /// How far `seconds` may be out, because times are rounded.
  double error = 0;

  template <class Archive>
  void fields(Archive& archive) {
    archive(rows, seconds, error);
  }
};

/// What a change needs, beyond the user's tolerance, where counts come from a fitted density.
struct Leeway {
  /// For a box, as a share of the rows: in each column, and in a pair.
  std::vector<double> columns = {};
  double pair = 0;
  /// For a column's smooth scores and a pair's, in standard deviations.
  double effect = 0;
  double dependence = 0;

  bool is_none() const { return columns.empty(); }

  template <class Archive>
  void fields(Archive& archive) {
    archive(columns, pair, effect, dependence);
  }
};

/// What is known of some rows: a window, or a reference made of many. Counts add and fade.
struct Counts {
  Counts() = default;
  explicit Counts(const Layout& layout);

  /// Scales these counts by `kept`, and adds the other's, in one pass.
  void merge(const Counts& other, double kept = 1);
  void scale(double factor);
  /// Empties the panels that involve a column, whose cells have moved.
  void forget(const Layout& layout, std::size_t column);

  std::span<float> of(const Panel& panel) { return {&cells[panel.offset], panel.size()}; }
  std::span<const float> of(const Panel& panel) const {
    return {&cells[panel.offset], panel.size()};
  }
  double present(std::size_t column) const { return rows - missing[column]; }
  bool fits(const Layout& layout) const;

  template <class Archive>
  void fields(Archive& archive) {
    archive(rows, pace, cells, missing, values, leeway);
  }

  double rows = 0;
  Pace pace;
  Buffer<float> cells;
  /// One for each column.
  std::vector<double> missing;
  std::vector<Frequent> values;
  /// For contrasts in which these counts are the earlier side.
  Leeway leeway;
};

}  // namespace densketch::change
