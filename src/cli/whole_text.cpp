#include "cli/whole_text.h"

#include "cli/punctuation.h"
#include "input/csv_rows.h"
#include "input/text.h"

namespace densketch::cli {
namespace {

using input::Field;
using input::Value;

std::vector<Field> fields_of(const input::WholeTable& table) {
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
  std::vector<Field> fields = fields_of(table);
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

}  // namespace

void write_csv(const input::WholeTable& table, const input::ByteSink& sink) {
  write_delimited(table, ",", sink);
}

void write_tsv(const input::WholeTable& table, const input::ByteSink& sink) {
  write_delimited(table, "\t", sink);
}

void write_json_lines(const input::WholeTable& table, const input::ByteSink& sink) {
  write_values(table, json_lines(fields_of(table)), input::to_json, sink);
}

}  // namespace densketch::cli
