#include "cli/output/text_encoders.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "base/threads.h"
#include "cli/output/punctuation.h"
#include "input/cells/speller.h"

namespace densketch::cli {
namespace {

using input::Field;
using input::Kind;
using input::Speller;

/// Cells that one thread formats at a time.
constexpr std::size_t slice_cells = 4096;

/// Enough for a number, a time or an address, in quotes.
constexpr std::size_t longest_value = 2 * Speller::room;

/// Most pieces are a character, for which a call to `memcpy` is slow.
char* put(char* at, std::string_view text) {
  if (text.size() != 1) return std::ranges::copy(text, at).out;
  *at = text.front();
  return at + 1;
}

struct TextEncoder {
  std::vector<Field> columns;
  Punctuation punctuation;
  input::ByteSink sink;
  /// Kept from batch to batch, for their memory.
  std::vector<fmt::memory_buffer> slices = {};

  void write(const input::Rows& batch) {
    const std::size_t rows = slice_cells / columns.size() + 1;
    const std::size_t room = rows * longest_row();
    slices.resize((batch.rows + rows - 1) / rows);
    for_each_task(slices.size(), [&](std::size_t i) {
      Speller& speller = Speller::of_this_thread();
      slices[i].resize(room);
      char* at = slices[i].data();
      for (std::size_t row = i * rows; row < std::min(batch.rows, (i + 1) * rows); ++row) {
        at = put_row(at, batch, row, speller);
      }
      slices[i].resize(static_cast<std::size_t>(at - slices[i].data()));
    });
    write_header();
    for (const fmt::memory_buffer& text : slices) sink({text.data(), text.size()});
  }

  std::size_t longest_row() const {
    std::size_t size = punctuation.after_row.size();
    for (std::size_t i = 0; i < columns.size(); ++i) {
      std::size_t longest = longest_value;
      for (const std::string& label : columns[i].labels) longest = std::max(longest, label.size());
      size += punctuation.before_cell[i].size() + longest;
    }
    return size;
  }

  /// It waits for the first rows, so that input which fails at once leaves no output.
  void write_header() { sink(std::exchange(punctuation.header, {})); }

  char* put_row(char* at, const input::Rows& batch, std::size_t row, Speller& speller) const {
    const std::size_t width = columns.size();
    for (std::size_t i = 0; i < width; ++i) {
      const Field& column = columns[i];
      const double value = static_cast<const double*>(batch.columns[i].data)[row];
      at = put(at, punctuation.before_cell[i]);
      if (punctuation.json ? !std::isfinite(value) : std::isnan(value)) {
        at = put(at, punctuation.missing);
      } else if (!column.labels.empty()) {
        at = put(at, column.labels[static_cast<std::size_t>(value)]);
      } else if (column.kind == Kind::number) {
        at = speller.put(at, value, Notation::number);
      } else {
        const std::string_view spelling = batch.spelling(i, row);
        if (punctuation.json) *at++ = '"';
        at = spelling.empty() ? speller.put(at, value, notation_of(column.kind))
                              : put(at, spelling.substr(0, longest_value - 2));
        if (punctuation.json) *at++ = '"';
      }
    }
    return put(at, punctuation.after_row);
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
