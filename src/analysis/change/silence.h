#pragma once

#include <cstdint>

#include "analysis/change/monitor.h"

namespace densketch::change {

/// Tells when a live feed has paused for far longer than it usually does.
class Silence {
 public:
  /// Without `may_raise`, the pause is only learnt from.
  void idle(double seconds, bool may_raise, Setting& setting);
  /// Rows have come. Returns whether they end a silence.
  bool resume(Setting& setting);

  bool is_raised() const { return alarm_ != 0; }

  template <class Archive>
  void fields(Archive& archive) {
    archive(usual_pause_, alarm_);
  }

 private:
  double limit(const ChangeOptions& options) const;

  double usual_pause_ = 0;
  double pause_ = 0;
  std::uint64_t alarm_ = 0;
};

}  // namespace densketch::change
