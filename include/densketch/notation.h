#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "densketch/options.h"

namespace densketch {

/// In full, as in a table: the fewest digits that read back exactly, ISO 8601 to the microsecond,
/// 10.0.0.6 or 2001:db8:7::/48. A value that its notation cannot show is written as a number.
std::string spell(double value, Notation notation = Notation::number);

/// For people: six digits, a whole day, or a whole second unless the `extent` of the values that
/// it stands among is under a minute. NaN is "-".
std::string spell_briefly(double value, Notation notation = Notation::number,
                          double extent = Interval().width());

/// "250ms", "30s", "5m", "1.5h", "2d" or "1w", in seconds, and back. For any other text the first
/// gives nothing and the second throws.
std::optional<double> read_duration(std::string_view text);
double parse_duration(std::string_view text);
std::string spell_duration(double seconds);

}  // namespace densketch
