#pragma once

#include <string>

#include "densketch/options.h"

namespace densketch::picture {

inline constexpr double minute = 60;
inline constexpr double hour = 60 * minute;
inline constexpr double day = 24 * hour;
/// The shortest of each.
inline constexpr double month = 28 * day;
inline constexpr double year = 365 * day;

bool is_time(Notation notation);
/// The greatest power of ten that is at most x.
double power_of_ten(double x);

/// A value, with only the digits that tell it from another `resolution` away.
std::string rounded_label(Notation notation, double value, double resolution);
/// The same but shorter, for one of a row of ticks: "20k", "Mar 5" or "14:30".
std::string tick_label(Notation notation, double value, double resolution);
std::string exact_label(Notation notation, double value);
/// Such as "36%", "0.4%" or "<0.1%".
std::string percent(double share);

/// What the ticks of a time axis leave out. Empty for any other.
std::string time_context(Notation notation, Interval values);

}  // namespace densketch::picture
