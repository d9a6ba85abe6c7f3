#pragma once

#include <span>

#include "densketch/change.h"
#include "densketch/compare.h"

namespace densketch::cli {

struct FindingsStyle {
  bool json = false;
  /// Whether JSON gives columns by name, or by position from 1.
  bool has_names = true;
  Notation time = Notation::timestamp;
};

/// Each on standard output: a line and one more for each further finding, or one line of JSON.
void print_events(std::span<const Event> events, const Schema& schema, FindingsStyle style);
void print_comparison(const Comparison& comparison, FindingsStyle style);

}  // namespace densketch::cli
