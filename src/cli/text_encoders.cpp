#include "cli/text_encoders.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "base/threads.h"
#include "cli/punctuation.h"

namespace densketch::cli {
namespace {

using input::Field;
using input::Kind;

/// Cells that one thread formats at a time.
constexpr std::size_t slice_cells = 4096;

bool is_count(double value) {
  return !std::signbit(value) && value < 1e15 &&
         value == static_cast<double>(static_cast<std::int64_t>(value));
}

void append_value(fmt::memory_buffer& text, double value, const Field& column,
                  std::string_view spelling, const Punctuation& punctuation) {
  const Kind kind = column.kind;
  if (punctuation.json ? !std::isfinite(value) : std::isnan(value)) {
    text.append(punctuation.missing);
  } else if (!column.labels.empty()) {
    text.append(column.labels[static_cast<std::size_t>(value)]);
  } else if (kind == Kind::number && is_count(value)) {
    // The same digits, in a third of the time.
    fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), static_cast<std::int64_t>(value));
  } else if (kind == Kind::number) {
    fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), value);
  } else {
    if (punctuation.json) text.push_back('"');
    spelling.empty() ? text.append(spell(value, notation_of(kind))) : text.append(spelling);
    if (punctuation.json) text.push_back('"');
  }
}

struct TextEncoder {
  std::vector<Field> columns;
  Punctuation punctuation;
  input::ByteSink sink;
  /// Kept from batch to batch, for their memory.
  std::vector<fmt::memory_buffer> slices = {};

  void write(const input::Rows& batch) {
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

  void append_row(fmt::memory_buffer& text, const input::Rows& batch, std::size_t row) const {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const double value = static_cast<const double*>(batch.columns[i].data)[row];
      text.append(punctuation.before_cell[i]);
      append_value(text, value, columns[i], batch.spelling(i, row), punctuation);
    }
    text.append(punctuation.after_row);
  }
};

input::Encoder<input::Rows> text_encoder(std::span<const Field> columns, Punctuation punctuation,
                                         input::ByteSink sink) {
  const auto encoder = std::make_shared<TextEncoder>(std::vector(columns.begin(), columns.end()),
                                                     std::move(punctuation), std::move(sink));
  for (Field& column : encoder->columns) {
    for (std::string& label : column.labels) label = encoder->punctuation.label(label);
  }
  return {std::bind_front(&TextEncoder::write, encoder),
          std::bind_front(&TextEncoder::write_header, encoder)};
}

}  // namespace

input::Encoder<input::Rows> csv_encoder(std::span<const Field> columns, input::ByteSink sink) {
  return text_encoder(columns, delimited(columns, ","), std::move(sink));
}

input::Encoder<input::Rows> tsv_encoder(std::span<const Field> columns, input::ByteSink sink) {
  return text_encoder(columns, delimited(columns, "\t"), std::move(sink));
}

input::Encoder<input::Rows> json_lines_encoder(std::span<const Field> columns,
                                               input::ByteSink sink) {
  return text_encoder(columns, json_lines(columns), std::move(sink));
}

}  // namespace densketch::cli
