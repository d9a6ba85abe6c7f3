#pragma once

#include <string>
#include <string_view>

#include "input/cell.h"

namespace densketch::input {

inline constexpr int seconds_a_day = 86'400;

/// Reads a date, a timestamp or a time of day. Anything else is `Kind::text`.
Reading read_time(std::string_view text);

/// Writes a time in ISO 8601, an address with its dots, and anything else as a number.
std::string spell(Kind kind, double value);

}  // namespace densketch::input
