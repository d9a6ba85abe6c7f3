#pragma once

#include <cstddef>
#include <vector>

#include "analysis/change/counts.h"

namespace densketch::change {

/// The least changes that matter.
struct Tolerance {
  explicit Tolerance(const Scrutiny& scrutiny) : effect(scrutiny.min_effect), share(effect / 20) {}

  /// In standard deviations; and for a box, as a share of the rows.
  double effect;
  double share;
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
