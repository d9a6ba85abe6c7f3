#include "cli/arguments/columns.h"

#include <fmt/format.h>

#include <algorithm>

#include "densketch/error.h"
#include "input/table.h"
#include "input/text.h"

namespace densketch::cli {

std::vector<ColumnSpec> specs_of(const input::Table& table) {
  std::vector<ColumnSpec> specs;
  for (const input::Field& column : table.columns()) {
    specs.push_back(
        {.name = table.has_names() ? column.name : "", .notation = notation_of(column.kind)});
  }
  return specs;
}

std::vector<input::Field> fields_of(std::span<const ColumnSpec> columns) {
  std::vector<input::Field> fields;
  for (const ColumnSpec& column : columns) {
    fields.push_back({.name = column.name.empty() ? input::name_for(fields.size()) : column.name,
                      .kind = input::kind_of(column.notation)});
  }
  return fields;
}

std::vector<std::string> column_names(std::span<const ColumnSpec> columns) {
  std::vector<std::string> names(columns.size());
  std::ranges::transform(fields_of(columns), names.begin(), &input::Field::name);
  return names;
}

std::optional<std::size_t> find_column(std::string_view text, std::span<const std::string> names) {
  if (text.empty() && names.size() == 1) return 0;
  const std::vector<std::size_t> matches = input::find_name(text, names);
  return matches.size() == 1 ? std::optional(matches[0]) : std::nullopt;
}

std::size_t parse_column(std::string_view text, std::span<const std::string> names) {
  if (const std::optional<std::size_t> column = find_column(text, names)) return *column;
  const std::size_t position = input::parsed<std::size_t>(text).value_or(0);
  // Columns that were picked from a table without a header keep their places there as names.
  if (const auto column = find_column(input::name_for(position - 1), names)) return *column;
  if (position >= 1 && position <= names.size()) return position - 1;
  throw Error("the sketch has no column " + input::in_quotes(text) + "; " +
              input::suggestion(text, names));
}

std::vector<std::size_t> parse_columns(std::span<const std::string> lists,
                                       std::span<const std::string> names) {
  std::vector<std::size_t> chosen;
  for (const std::string& name : input::names_in(lists, names)) {
    const std::size_t column = parse_column(name, names);
    if (std::ranges::count(chosen, column) == 0) chosen.push_back(column);
  }
  return chosen;
}

Assignment parse_assignment(std::string_view text, std::span<const std::string> names) {
  const std::size_t equals = text.rfind('=');
  if (equals != std::string_view::npos) {
    return {parse_column(text.substr(0, equals), names), text.substr(equals + 1)};
  }
  if (names.size() == 1) return {0, text};
  throw Error(
      fmt::format("{} needs a column, as in {}={}", input::in_quotes(text), names[0], text));
}

}  // namespace densketch::cli
