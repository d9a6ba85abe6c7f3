#pragma once

#include <vector>

#include "cli/command.h"
#include "input/request.h"

namespace densketch::cli {

/// Adds the options for packets and flows. If there is an argument called INPUT, --interface may
/// stand in for it.
void add_capture_options(std::vector<Option>& options, input::Request& request);

}  // namespace densketch::cli
