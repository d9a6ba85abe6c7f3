#pragma once

#include <cstddef>
#include <vector>

#include "analysis/change/counts.h"

namespace densketch::change {

/// The least changes that matter.
struct Tolerance {
  explicit Tolerance(const Scrutiny& scrutiny)
      : effect(scrutiny.min_effect), dependence(effect), share(effect / 20) {}

  /// In standard deviations.
  double effect;
  double dependence;
  /// For a box, as a share of the rows.
  double share;
  /// What a box needs on top of that where the counts come from a fitted density: for each column,
  /// if for any, and for a pair.
  std::vector<double> column_errors = {};
  double pair_error = 0;
};

/// How two sets of counts differ in every feature of a layout.
class Contrast {
 public:
  void measure(const Layout& layout, const Counts& after, const Counts& before,
               const Tolerance& tolerance);

  /// One for each feature. A deviate is about standard normal if the rows are independent draws of
  /// one law. An effect is the size of the change, or 0 if it is too small to matter.
  Buffer<float> deviates;
  Buffer<float> effects;
  /// The earlier rows in each box; 0 for other features.
  Buffer<float> support;
  /// For each group, whether both sides have rows to judge it by.
  std::vector<std::uint8_t> is_known;

 private:
  void measure_panel(const Layout& layout, std::size_t index, const Counts& after,
                     const Counts& before, const Tolerance& tolerance);
  void measure_rate(const Layout& layout, Pace after, Pace before);
  void set(const Layout& layout, Cause cause, std::size_t member, double deviate, double effect);
};

}  // namespace densketch::change
