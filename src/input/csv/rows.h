#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "input/reader.h"

// Splitting delimited text into rows and cells, by way of Arrow's parser.

namespace densketch::input {

struct Dialect {
  /// A space stands for any run of spaces and tabs; see `squeeze`.
  char delimiter = ',';
  bool quoting = true;
  std::size_t width = 1;
};

/// Makes each run of blanks outside quotes one space, and drops those at the ends of lines.
void squeeze(std::string& text);

/// Whether a line is a comment whatever its shape. One like "#ff0000,1" is data if it fits.
bool is_comment(std::string_view line);

/// Whether a line has nothing but blanks and delimiters.
bool is_empty_row(std::string_view line, char delimiter);

/// The size of the whole rows at the start of `text`. A line end within quotes does not end one.
std::size_t whole_rows(std::string_view text, const Dialect& dialect);

/// Removes the first row from `text` and returns its bare cells, however many it has, up to one
/// more than `max_table_columns`.
std::vector<std::string> take_row(std::string_view& text, const Dialect& dialect);

/// The cells of some fields, as text. Comments and blank lines are passed over, save that in a
/// table of one column a blank line is a missing value.
Chunk split_rows(std::string text, const Dialect& dialect, const std::vector<Field>& fields);

}  // namespace densketch::input
