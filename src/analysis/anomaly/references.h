#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "analysis/anomaly/tail.h"
#include "analysis/anomaly/yardstick.h"
#include "base/lazy.h"

namespace densketch::anomaly {

/// How ordinary rows read when they have so many gaps.
struct Reference {
  std::size_t gap_count = 0;
  /// Which they are, or none if they may be any.
  Gaps gaps = {};
  /// Few of them are ever needed, unless the model is saved.
  Lazy<Tail> tail = {};

  template <class Archive>
  void fields(Archive& archive) {
    archive(gap_count, gaps, tail);
  }
};

/// A yardstick, with the rows that it was fitted to.
struct Fit {
  Yardstick yardstick;
  Rows rows;
  Shares shares;
};

/// References from the rows that were fitted, with values hidden: for the commonest sets of gaps,
/// for as many others as the width allows, and for a range of counts. There is always one.
std::vector<Reference> make_references(Fit fit, std::uint64_t seed);

/// That for these very gaps, or else for the nearest count.
const Tail& tail_for(std::span<const Reference> references, const Gaps& gaps);

}  // namespace densketch::anomaly
