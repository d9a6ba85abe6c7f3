#include "input/csv/rows.h"

#include <arrow/buffer.h>
#include <arrow/csv/chunker.h>
#include <arrow/csv/parser.h>
#include <fmt/format.h>

#include <limits>

#include "input/arrow/support.h"
#include "input/blocks.h"
#include "input/text.h"

namespace densketch::input {
namespace {

using arrow::csv::BlockParser;

arrow::csv::ParseOptions options_of(const Dialect& dialect) {
  return {.delimiter = dialect.delimiter,
          .quoting = dialect.quoting,
          .newlines_in_values = true,
          .ignore_empty_lines = dialect.width > 1,
          .invalid_row_handler = {}};
}

/// Adapts a function of a cell, and of whether it was quoted, to Arrow's visitors.
auto visitor(auto visit) {
  return [visit](const std::uint8_t* data, std::uint32_t size, bool quoted) {
    visit(std::string_view(reinterpret_cast<const char*>(data), size), quoted);
    return arrow::Status::OK();
  };
}

/// A row with the wrong number of cells.
struct Misfit {
  /// Its place among all the rows.
  std::size_t index;
  std::size_t width;
  std::string_view text;
};

/// The first rows of a text: those that fit the dialect's width, and the misfits among them.
class ParsedRows {
 public:
  ParsedRows(std::string_view text, const Dialect& dialect,
             std::size_t most = std::numeric_limits<std::int32_t>::max())
      : parser_(memory_pool(), noting_misfits(dialect), static_cast<std::int32_t>(dialect.width), 0,
                static_cast<std::int32_t>(most)) {
    check(parser_.ParseFinal(text, &size_));
  }

  std::vector<std::string_view> column(std::size_t position) const {
    std::vector<std::string_view> cells;
    cells.reserve(static_cast<std::size_t>(parser_.num_rows()));
    check(parser_.VisitColumn(
        static_cast<std::int32_t>(position),
        visitor([&](std::string_view cell, bool /*quoted*/) { cells.push_back(cell); })));
    return cells;
  }

  /// Whether each row is a comment that happens to fit. One that begins with a quote is not.
  std::vector<bool> comments() const {
    std::vector<bool> found;
    check(parser_.VisitColumn(0, visitor([&](std::string_view cell, bool quoted) {
                                found.push_back(!quoted && is_comment(cell));
                              })));
    return found;
  }

  const std::vector<Misfit>& misfits() const { return misfits_; }
  /// The bytes of text that were parsed.
  std::size_t size() const { return size_; }

 private:
  arrow::csv::ParseOptions noting_misfits(const Dialect& dialect) {
    arrow::csv::ParseOptions options = options_of(dialect);
    options.invalid_row_handler = [this](const arrow::csv::InvalidRow& row) {
      misfits_.push_back({static_cast<std::size_t>(row.number),
                          static_cast<std::size_t>(row.actual_columns), row.text});
      return arrow::csv::InvalidRowResult::Skip;
    };
    return options;
  }

  std::vector<Misfit> misfits_;
  BlockParser parser_;
  std::uint32_t size_ = 0;
};

/// A block of text, with the place in it of each row that counts.
struct SplitBlock {
  /// A misfit, or else an index among the rows that fit.
  struct Place {
    const Misfit* misfit;
    std::size_t index;
  };

  std::string text;
  Dialect dialect;
  ParsedRows parsed{text, dialect};
  std::vector<Place> places = find_places();

  std::vector<Place> find_places() const {
    const std::vector<bool> comments = parsed.comments();
    std::vector<Place> found;
    found.reserve(comments.size());
    std::size_t index = 0;
    const auto add_fitting_rows = [&](std::size_t end) {
      for (; index < end; ++index) {
        if (!comments[index]) found.push_back({nullptr, index});
      }
    };
    std::size_t misfits_seen = 0;
    for (const Misfit& misfit : parsed.misfits()) {
      add_fitting_rows(misfit.index - misfits_seen++);
      if (!trimmed(misfit.text).starts_with('#') && !is_empty_row(misfit.text, dialect.delimiter)) {
        found.push_back({&misfit, 0});
      }
    }
    add_fitting_rows(comments.size());
    return found;
  }

  std::size_t lines_before(std::size_t row) const {
    const auto [misfit, index] = places[row];
    if (misfit != nullptr) return count_line_ends({text.data(), misfit->text.begin()});
    // The parser keeps no offsets, so it is run again as far as the end of this row.
    return count_line_ends({text.data(), ParsedRows(text, dialect, index + 1).size()}) - 1;
  }
};

/// An odd run of quotes that does not begin a cell cannot leave one open, whatever came before it,
/// and an even run changes nothing. Looking at the last quotes so spares most blocks a pass that
/// only one thread could make.
bool surely_ends_unquoted(std::string_view text, char delimiter) {
  if (text.find('"') == std::string_view::npos) return true;
  for (std::size_t end = 0; (end = text.rfind('"') + 1) > 0;) {
    text = text.substr(0, text.find_last_not_of('"', end - 1) + 1);
    if ((end - text.size()) % 2 == 0) continue;
    return !text.empty() && text.back() != delimiter && text.back() != '\n' && text.back() != '\r';
  }
  return true;
}

}  // namespace

void squeeze(std::string& text) {
  std::size_t size = 0;
  bool gap = false;
  bool is_quoted_cell = false;
  bool within_quotes = false;
  const auto is_line_end = [](char letter) { return letter == '\n' || letter == '\r'; };
  for (const char letter : text) {
    if (!within_quotes && (letter == ' ' || letter == '\t')) {
      gap = size > 0 && !is_line_end(text[size - 1]);
      continue;
    }
    if (!within_quotes && (gap || size == 0 || is_line_end(text[size - 1]))) {
      is_quoted_cell = letter == '"';
    }
    if (is_quoted_cell && letter == '"') within_quotes = !within_quotes;
    if (std::exchange(gap, false) && !is_line_end(letter)) text[size++] = ' ';
    text[size++] = letter;
  }
  text.resize(size);
}

bool is_comment(std::string_view line) {
  return line.starts_with('#') && (line.size() == 1 || line[1] == ' ' || line[1] == '#');
}

bool is_empty_row(std::string_view line, char delimiter) {
  return std::ranges::all_of(line, [&](char c) { return c == delimiter || c == ' ' || c == '\t'; });
}

std::size_t whole_rows(std::string_view text, const Dialect& dialect) {
  const std::string_view lines = text.substr(0, whole_lines(text));
  if (!dialect.quoting || surely_ends_unquoted(lines, dialect.delimiter)) return lines.size();
  std::shared_ptr<arrow::Buffer> whole;
  std::shared_ptr<arrow::Buffer> rest;
  check(arrow::csv::MakeChunker(options_of(dialect))
            ->Process(std::make_shared<arrow::Buffer>(text), &whole, &rest));
  return static_cast<std::size_t>(whole->size());
}

std::vector<std::string> take_row(std::string_view& text, const Dialect& dialect) {
  if (text.empty()) return {};
  BlockParser parser(memory_pool(), options_of(dialect), -1, -1, 1);
  std::uint32_t size = 0;
  check(parser.ParseFinal(text, &size));
  text.remove_prefix(size);
  std::vector<std::string> cells;

  check(parser.VisitLastRow(visitor([&](std::string_view cell, bool /*quoted*/) {
    if (cells.size() <= max_table_columns) cells.emplace_back(bare(cell));
  })));
  return cells;
}

Chunk split_rows(std::string text, const Dialect& dialect, const std::vector<Field>& fields) {
  const auto block = std::make_shared<const SplitBlock>(std::move(text), dialect);
  Chunk chunk{.rows = block->places.size(),
              .lines = count_line_ends(block->text),
              .lines_before = std::bind_front(&SplitBlock::lines_before, block),
              .owner = block};
  for (std::size_t row = 0; row < chunk.rows; ++row) {
    const Misfit* misfit = block->places[row].misfit;
    if (misfit == nullptr) continue;
    if (chunk.broken.empty()) {
      chunk.first_breakage =
          fmt::format("{} instead of {}", counted(misfit->width, "field"), dialect.width);
    }
    chunk.broken.push_back(row);
  }
  for (const Field& field : fields) {
    const std::vector<std::string_view> cells = block->parsed.column(field.position);
    RawColumn& column = chunk.columns.emplace_back(Kind::text);
    column.cells.reserve(chunk.rows);
    for (const auto& [misfit, index] : block->places) {
      column.cells.push_back(misfit == nullptr ? cells[index] : "");
    }
  }
  return chunk;
}

}  // namespace densketch::input
