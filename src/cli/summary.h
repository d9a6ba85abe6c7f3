#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "densketch/groups.h"

namespace densketch::cli {

/// With a stand-in for each name that is absent.
std::vector<std::string> column_names(const Sketch& sketch);

Option json_summary_option(bool& json);

/// Describes a sketch on standard output, as a small table or as one JSON object.
void print_summary(const Sketch& sketch, bool json);
void print_summary(const Groups& groups, bool json);

}  // namespace densketch::cli
