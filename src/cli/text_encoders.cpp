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
#include "input/text.h"
#include "input/times.h"

namespace densketch::cli {
namespace {

using input::Field;
using input::Kind;

/// Cells that one thread formats at a time.
constexpr std::size_t slice_cells = 4096;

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
  if (name.find_first_of(",;|\"\t\r\n") == std::string::npos && !name.starts_with('#')) return name;
  std::string cell = "\"";
  for (const char letter : name) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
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

}  // namespace

input::Encoder<Batch> csv_encoder(std::span<const Field> columns, input::ByteSink sink) {
  return text_encoder(columns, delimited(columns, ","), std::move(sink));
}

input::Encoder<Batch> tsv_encoder(std::span<const Field> columns, input::ByteSink sink) {
  return text_encoder(columns, delimited(columns, "\t"), std::move(sink));
}

input::Encoder<Batch> json_lines_encoder(std::span<const Field> columns, input::ByteSink sink) {
  Punctuation punctuation{.after_row = "}\n", .missing = "null", .json = true};
  for (const Field& column : columns) {
    punctuation.before_cell.push_back((&column == columns.data() ? "{" : ",") +
                                      to_text(column.name) + ":");
  }
  return text_encoder(columns, std::move(punctuation), std::move(sink));
}

}  // namespace densketch::cli
