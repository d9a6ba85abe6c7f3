#include "cli/output/punctuation.h"

#include "input/text.h"
#include "report/json.h"

namespace densketch::cli {
namespace {

using input::Field;
using report::to_text;

/// A name that can neither steer a terminal nor be taken by a spreadsheet for a formula or a
/// number.
std::string name_cell(const std::string& text) {
  std::string name = input::printable(text, /*keep_line_ends=*/true);
  if (name.find_first_of("=+-@\t\r") == 0) name.insert(0, "'");
  if (name.find_first_of(special_in_any_dialect) == std::string::npos && !name.starts_with('#'))
    return name;
  return input::quoted_cell(name);
}

}  // namespace

std::string Punctuation::label(const std::string& text) const {
  return json ? to_text(text) : name_cell(text);
}

Punctuation delimited(std::span<const Field> columns, std::string_view delimiter) {
  // Many readers would pass over the blank line that a lone missing value leaves.
  Punctuation punctuation{.after_row = "\n", .missing = columns.size() == 1 ? "\"\"" : ""};
  for (const Field& column : columns) {
    punctuation.before_cell.emplace_back(&column == columns.data() ? "" : delimiter);
    punctuation.header += punctuation.before_cell.back() + name_cell(column.name);
  }
  punctuation.header += '\n';
  return punctuation;
}

Punctuation json_lines(std::span<const Field> columns) {
  Punctuation punctuation{.after_row = "}\n", .missing = "null", .json = true};
  for (const Field& column : columns) {
    punctuation.before_cell.push_back((&column == columns.data() ? "{" : ",") +
                                      to_text(column.name) + ":");
  }
  return punctuation;
}

}  // namespace densketch::cli
