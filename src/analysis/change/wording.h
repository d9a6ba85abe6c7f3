#pragma once

#include <span>
#include <string>

#include "densketch/finding.h"

namespace densketch::change {

/// The name, or "column 3".
std::string label_of(const Schema& schema, std::size_t column);
/// Two digits, or enough to tell the share from `other`: "6.2%".
std::string percent(double share, double other = -1);
/// The number with the fewest digits that is within `tolerance`.
double rounded_within(double value, double tolerance);
/// To three digits.
std::string roughly(double value);

/// The finding in words. `rose` is whether its smooth score did, if it has one.
std::string describe(const Finding& finding, const Schema& schema, bool rose);
/// Their texts, in one line.
std::string join(std::span<const Finding> findings);

}  // namespace densketch::change
