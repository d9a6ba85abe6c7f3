#pragma once

#include "densketch/groups.h"

namespace densketch::cli {

/// Describes a sketch on standard output, as a small table or as one JSON object.
void print_summary(const Sketch& sketch, bool json);
/// `whole` is the groups merged.
void print_summary(const Groups& groups, const Sketch& whole, bool json);

}  // namespace densketch::cli
