#pragma once

#include <string_view>

#include "densketch/change.h"
#include "densketch/notation.h"

// Times and addresses are numbers inside. Here they are read as people write them.

namespace densketch::cli {

/// A user's value. A plain number will do in any notation.
double parse_value(std::string_view text, Notation notation);
/// "LOW:HIGH" or "LOW..HIGH", where an empty side is infinite, or a network such as 10.0.0.0/8.
Interval parse_interval(std::string_view text, Notation notation = Notation::number);

/// A count such as "1e6", or a duration. It is above zero.
Stretch parse_stretch(std::string_view text);

}  // namespace densketch::cli
