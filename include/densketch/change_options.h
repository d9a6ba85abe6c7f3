#pragma once

#include <cstdint>

#include "densketch/finding.h"

namespace densketch {

/// A stretch of a stream: rows or checks, or else seconds of `Batch::times`.
struct Stretch {
  double amount = 0;
  bool is_time = false;

  bool operator==(const Stretch&) const = default;
};

struct ChangeOptions {
  /// One check follows each window.
  Stretch window = {1000};
  /// The mean stretch between false alarms.
  Stretch arl = {1000};
  Scrutiny scrutiny = {};
  /// A row whose tail probability is below this raises an `anomaly`. 0 scores no rows.
  double flag_below = 0;
  /// The seconds without a row that make a `silence`. 0 learns them from the feed's own pauses.
  double silence = 0;
  /// 0 uses every core.
  int threads = 0;
  std::uint64_t seed = 0;
};

}  // namespace densketch
