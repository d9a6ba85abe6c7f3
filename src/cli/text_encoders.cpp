#include "cli/text_encoders.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "base/threads.h"
#include "cli/json.h"
#include "input/csv_rows.h"
#include "input/text.h"
#include "input/times.h"

namespace densketch::cli {
namespace {

using input::Field;
using input::Kind;
using input::Value;

/// Cells that one thread formats at a time.
constexpr std::size_t slice_cells = 4096;

constexpr std::string_view special_in_any_dialect = ",;|\"\t\r\n";

/// The text that surrounds the values of a row.
struct Punctuation {
  std::string header = {};
  std::vector<std::string> before_cell = {};
  std::string after_row;
  std::string missing;
  bool json = false;
};

void append_value(fmt::memory_buffer& text, double value, Kind kind,
                  const Punctuation& punctuation) {
  if (punctuation.json ? !std::isfinite(value) : std::isnan(value)) {
    text.append(punctuation.missing);
  } else if (kind == Kind::number) {
    fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), value);
  } else {
    text.append(punctuation.json ? '"' + input::spell(kind, value) + '"'
                                 : input::spell(kind, value));
  }
}

struct TextEncoder {
  std::vector<Field> columns;
  Punctuation punctuation;
  input::ByteSink sink;
  /// Kept from batch to batch, for their memory.
  std::vector<fmt::memory_buffer> slices = {};

  void write(const Batch& batch) {
    const std::size_t rows = slice_cells / columns.size() + 1;
    slices.resize((batch.rows + rows - 1) / rows);
    for_each_task(slices.size(), [&](std::size_t i) {
      slices[i].clear();
      for (std::size_t row = i * rows; row < std::min(batch.rows, (i + 1) * rows); ++row) {
        append_row(slices[i], batch, row);
      }
    });
    write_header();
    for (const fmt::memory_buffer& text : slices) sink({text.data(), text.size()});
  }

  /// It waits for the first rows, so that input which fails at once leaves no output.
  void write_header() { sink(std::exchange(punctuation.header, {})); }

  void append_row(fmt::memory_buffer& text, const Batch& batch, std::size_t row) const {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const double value = static_cast<const double*>(batch.columns[i].data)[row];
      text.append(punctuation.before_cell[i]);
      append_value(text, value, columns[i].kind, punctuation);
    }
    text.append(punctuation.after_row);
  }
};

input::Encoder<Batch> text_encoder(std::span<const Field> columns, Punctuation punctuation,
                                   input::ByteSink sink) {
  const auto encoder = std::make_shared<TextEncoder>(std::vector(columns.begin(), columns.end()),
                                                     std::move(punctuation), std::move(sink));
  return {std::bind_front(&TextEncoder::write, encoder),
          std::bind_front(&TextEncoder::write_header, encoder)};
}

std::string header_cell(const Field& column) {
  std::string name = input::printable(column.name, /*keep_line_ends=*/true);
  // A spreadsheet would run it as a formula.
  if (name.find_first_of("=+-@\t\r") == 0) name.insert(0, "'");
  if (name.find_first_of(special_in_any_dialect) == std::string::npos && !name.starts_with('#'))
    return name;
  return input::quoted_cell(name);
}

Punctuation delimited(std::span<const Field> columns, std::string_view delimiter) {
  // Many readers would pass over the blank line that a lone missing value leaves.
  Punctuation punctuation{.after_row = "\n", .missing = columns.size() == 1 ? "\"\"" : ""};
  for (const Field& column : columns) {
    punctuation.before_cell.emplace_back(&column == columns.data() ? "" : delimiter);
    punctuation.header += punctuation.before_cell.back() + header_cell(column);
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

std::vector<Field> fields_of(const input::WholeTable& table) {
  std::vector<Field> fields;
  for (const input::WholeColumn& column : table) fields.push_back({.name = column.name});
  return fields;
}

void write_values(const input::WholeTable& table, const Punctuation& punctuation,
                  const std::function<std::string(const Value&)>& spell,
                  const input::ByteSink& sink) {
  std::vector<std::vector<Value>> columns;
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

input::Encoder<Batch> csv_encoder(std::span<const Field> columns, input::ByteSink sink) {
  return text_encoder(columns, delimited(columns, ","), std::move(sink));
}

input::Encoder<Batch> tsv_encoder(std::span<const Field> columns, input::ByteSink sink) {
  return text_encoder(columns, delimited(columns, "\t"), std::move(sink));
}

input::Encoder<Batch> json_lines_encoder(std::span<const Field> columns, input::ByteSink sink) {
  return text_encoder(columns, json_lines(columns), std::move(sink));
}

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
