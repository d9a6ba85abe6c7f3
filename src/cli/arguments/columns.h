#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "densketch/options.h"
#include "input/request.h"

// The columns of a sketch: what they are called, and how a user picks them.

namespace densketch::input {
class Table;
}

namespace densketch::cli {

/// The name and notation of each of a table's columns. Names are empty if the table has none.
std::vector<ColumnSpec> specs_of(const input::Table& table);
/// The other way, for `TableOutput`. Here and below, an absent name gets a stand-in.
std::vector<input::Field> fields_of(std::span<const ColumnSpec> columns);
std::vector<std::string> column_names(std::span<const ColumnSpec> columns);

/// The column with this name, in any case. A lone column need not be named.
std::optional<std::size_t> find_column(std::string_view text, std::span<const std::string> names);
/// The same, or else the column at this position from 1.
std::size_t parse_column(std::string_view text, std::span<const std::string> names);
/// Those of lists such as "a,b", each once.
std::vector<std::size_t> parse_columns(std::span<const std::string> lists,
                                       std::span<const std::string> names);

/// "COLUMN=VALUE", or with one column just "VALUE".
struct Assignment {
  std::size_t column;
  std::string_view value;
};
Assignment parse_assignment(std::string_view text, std::span<const std::string> names);

}  // namespace densketch::cli
