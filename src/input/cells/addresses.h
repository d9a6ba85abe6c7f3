#pragma once

#include <optional>
#include <string_view>

#include "densketch/options.h"

namespace densketch::input {

/// An IP address as a number; see `Address`. It also reads what `spell` writes.
std::optional<double> read_address(std::string_view text);
/// The first and last address of a network such as 10.0.0.0/8.
std::optional<Interval> read_network(std::string_view text);

}  // namespace densketch::input
