#pragma once

#include <string>

#include "input/csv/rows.h"

namespace densketch::input {

/// Cuts from the last block of a table what is no part of it: totals or a summary, blank lines,
/// and rows of bare delimiters unless `keep_empty_rows`. Returns what to tell the user, if
/// anything.
std::string cut_footer(std::string& text, const Dialect& dialect, bool keep_empty_rows);

}  // namespace densketch::input
