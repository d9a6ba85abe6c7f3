#pragma once

#include "input/reader.h"

namespace densketch::input {

/// Turns a column's cells or numbers into codes and a dictionary.
void make_categories(RawColumn& column, const Field& field, const Request& request);

}  // namespace densketch::input
