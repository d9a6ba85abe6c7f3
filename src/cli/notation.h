#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "densketch/notation.h"
#include "input/request.h"

// Times and addresses are numbers inside. Here they are read as people write them.

namespace densketch::input {
class Table;
}

namespace densketch::cli {

/// The name and notation of each of a table's columns. Names are empty if the table has none.
std::vector<ColumnSpec> specs_of(const input::Table& table);
/// The other way, for `TableOutput`, with a stand-in for each name that is absent.
std::vector<input::Field> fields_of(std::span<const ColumnSpec> columns);

/// A user's value. A plain number will do in any notation.
double parse_value(std::string_view text, Notation notation);
/// "LOW:HIGH" or "LOW..HIGH", where an empty side is infinite, or a network such as 10.0.0.0/8.
Interval parse_interval(std::string_view text, Notation notation = Notation::number);

/// A stretch of a stream: rows, or else seconds.
struct Length {
  double amount = 0;
  bool is_time = false;
};
/// A count such as "1e6", or a duration. It is above zero.
Length parse_length(std::string_view text);

}  // namespace densketch::cli
