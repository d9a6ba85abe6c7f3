#pragma once

#include <string>

#include "densketch/groups.h"

// What `info --json` prints, as one line.

namespace densketch::cli {

std::string json_summary(const Sketch& sketch, const Info& info);
/// `info` is that of `whole`, which is the groups merged.
std::string json_summary(const Groups& groups, const Sketch& whole, const Info& info);

}  // namespace densketch::cli
