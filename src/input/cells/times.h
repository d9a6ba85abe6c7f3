#pragma once

#include <string_view>

#include "input/cells/cell.h"

namespace densketch::input {

inline constexpr int seconds_a_day = 86'400;

/// Reads a date, a timestamp or a time of day. Anything else is `Kind::text`.
Reading read_time(std::string_view text);

}  // namespace densketch::input
