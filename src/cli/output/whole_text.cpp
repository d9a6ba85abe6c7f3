#include "cli/output/whole_text.h"

#include <algorithm>
#include <utility>

#include "cli/output/punctuation.h"
#include "input/csv/rows.h"
#include "input/text.h"

namespace densketch::cli {
namespace {

using input::Field;
using input::Value;

std::vector<Field> named_fields(const input::WholeTable& table) {
  std::vector<Field> fields;
  fields.reserve(table.size());
  for (const input::WholeColumn& column : table) fields.push_back({.name = column.name});
  return fields;
}

void write_values(const input::WholeTable& table, const Punctuation& punctuation,
                  const std::function<std::string(const Value&)>& spell,
                  const input::ByteSink& sink) {
  std::vector<std::vector<Value>> columns;
  columns.reserve(table.size());
  for (const input::WholeColumn& column : table) columns.push_back(column.to_values());
  std::string text = punctuation.header;
  for (std::size_t row = 0; row < columns.front().size(); ++row) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      text.append(punctuation.before_cell[i]).append(spell(columns[i][row]));
    }
    text += punctuation.after_row;
  }
  sink(text);
}

void write_delimited(const input::WholeTable& table, const std::string& delimiter,
                     const input::ByteSink& sink) {
  std::vector<Field> fields = named_fields(table);
  if (fields.size() > 1 && fields.front().name == input::row_names) fields.front().name.clear();
  const Punctuation punctuation = delimited(fields, delimiter);
  // With one column, there is no delimiter to show a reader which is meant.
  const std::string special(fields.size() == 1 ? special_in_any_dialect : delimiter + "\"\r\n");
  const auto spell = [&](const Value& value) {
    if (value.text.empty() && value.form == Value::Form::missing) return punctuation.missing;
    const bool needs_quotes = input::trimmed(value.text).empty() || input::is_comment(value.text) ||
                              value.text.find_first_of(special) != std::string::npos;
    return needs_quotes ? input::quoted_cell(value.text) : value.text;
  };
  write_values(table, punctuation, spell, sink);
}

/// Those of ASCII, but for tabs and line ends, and U+0080 to U+009F.
bool has_controls(std::string_view text) {
  unsigned char last = 0;
  return std::ranges::any_of(text, [&](unsigned char byte) {
    const bool is_upper_control = std::exchange(last, byte) == 0xc2 && byte >= 0x80 && byte < 0xa0;
    return is_upper_control || byte == 0x7f ||
           (byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r');
  });
}

}  // namespace

std::size_t defuse_cells(input::WholeTable& table) {
  std::size_t count = 0;
  for (input::WholeColumn& column : table) {
    if (column.array) column = {.name = column.name, .values = column.to_values()};
    for (Value& value : column.values) {
      const bool is_formula = input::is_formula(value.text);
      const bool steers = has_controls(value.text);
      if (steers) value.text = input::printable(value.text, /*keep_line_ends=*/true);
      if (is_formula) value.text.insert(0, "'");
      if (is_formula || steers) ++count;
    }
  }
  return count;
}

void write_csv(const input::WholeTable& table, const input::ByteSink& sink) {
  write_delimited(table, ",", sink);
}

void write_tsv(const input::WholeTable& table, const input::ByteSink& sink) {
  write_delimited(table, "\t", sink);
}

void write_json_lines(const input::WholeTable& table, const input::ByteSink& sink) {
  write_values(table, json_lines(named_fields(table)), input::to_json, sink);
}

}  // namespace densketch::cli
