#pragma once

#include <cstdint>
#include <optional>

#include "densketch/sketch.h"

namespace densketch::python {

/// What some sketches have left out, over their lives.
struct Omissions {
  std::uint64_t missing = 0;
  std::uint64_t out_of_bounds = 0;
  std::uint64_t outside_rows = 0;
  std::uint64_t late_rows = 0;
  std::uint64_t timeless_rows = 0;

  void add(const Sketch* sketch) {
    if (sketch == nullptr) return;
    const Info info = sketch->quick_info();
    for (const ColumnInfo& column : info.columns) {
      missing += column.missing;
      out_of_bounds += column.out_of_bounds;
    }
    outside_rows += info.series ? info.series->outside_rows : 0;
    late_rows += info.late_rows;
    timeless_rows += info.latest_time ? info.weightless_rows : 0;
  }
  std::optional<Omissions> if_any() const {
    return *this == Omissions() ? std::nullopt : std::optional(*this);
  }
  bool operator==(const Omissions&) const = default;
};

}  // namespace densketch::python
