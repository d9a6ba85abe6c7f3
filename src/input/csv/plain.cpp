#include "input/csv/plain.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

#include "input/text.h"

namespace densketch::input {
namespace {

/// The end of the number at the start of `text`, or null.
const char* read_with_point(std::string_view text, double& value) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() ? end : nullptr;
}

/// The same with a decimal comma. It stops at a point, which may mark thousands.
const char* read_with_comma(std::string_view text, double& value) {
  std::array<char, 32> copy{};
  if (text.size() < copy.size()) return nullptr;
  std::memcpy(copy.data(), text.data(), copy.size());
  for (char& letter : copy) letter = letter == ',' ? '.' : letter == '.' ? ',' : letter;
  const char* const end = read_with_point({copy.data(), copy.size()}, value);
  const bool is_whole = end != nullptr && end != copy.end() && end[-1] != '.';
  return is_whole ? text.begin() + (end - copy.begin()) : nullptr;
}

/// Steps through the cells of a block. No step passes a line feed unchecked, and the text ends in
/// one.
class Cursor {
 public:
  Cursor(std::string_view text, const Dialect& dialect)
      : at_(text.begin()),
        end_(text.end()),
        delimiter_(dialect.delimiter),
        quoting_(dialect.quoting) {}

  const char* at() const { return at_; }
  bool is_at_end() const { return at_ == end_; }
  /// Comments and blank lines are left to the parser.
  bool is_at_row() const { return *at_ != '#' && *at_ != '\n' && *at_ != '\r'; }

  /// Takes a cell only if it is a number and nothing else.
  bool take_number(double& value, bool has_comma) {
    const bool is_quoted = *at_ == '"' && quoting_;
    const std::string_view rest(at_ + (is_quoted ? 1 : 0), end_);
    if (has_comma && delimiter_ == ',' && !is_quoted) return false;
    const char* end = has_comma ? read_with_comma(rest, value) : read_with_point(rest, value);
    if (end == nullptr || (is_quoted && *end != '"')) return false;
    if (is_quoted) ++end;
    if (!ends_cell(*end)) return false;
    at_ = end;
    return true;
  }

  /// Takes any cell that ends on its line, and gives what is within its quotes.
  std::optional<std::string_view> take_cell(bool& has_doubled_quotes) {
    const char* const start = at_;
    const char* at = at_;
    if (*at != '"' || !quoting_) {
      while (!ends_cell(*at)) ++at;
      at_ = at;
      return std::string_view(start, at);
    }
    for (++at; *at != '"' || at[1] == '"'; ++at) {
      if (*at == '\n' || *at == '\r') return std::nullopt;
      if (*at != '"') continue;
      has_doubled_quotes = true;
      ++at;
    }
    at_ = at + 1;
    return std::string_view(start + 1, at);
  }

  bool take_end_of_cell(bool is_last) {
    if (is_last && *at_ == '\r') ++at_;
    return *at_++ == (is_last ? '\n' : delimiter_);
  }

  /// Takes a row whatever its cells hold.
  bool take_row(std::size_t width) {
    bool ignored = false;
    if (!is_at_row()) return false;
    for (std::size_t i = 1; i <= width; ++i) {
      if (!take_cell(ignored) || !take_end_of_cell(i == width)) return false;
    }
    return true;
  }

 private:
  bool ends_cell(char letter) const {
    return letter == delimiter_ || letter == '\n' || letter == '\r';
  }

  const char* at_;
  const char* end_;
  char delimiter_;
  bool quoting_;
};

/// What the cells of a block view.
struct PlainBlock {
  std::shared_ptr<const std::string> text;
  /// It has room for all the text, so it never moves.
  std::string unescaped = {};
  std::size_t used = 0;

  std::string_view with_single_quotes(std::string_view cell) {
    unescaped.resize(text->size());
    char* const start = &unescaped[used];
    char* end = start;
    for (std::size_t i = 0; i < cell.size(); i += cell[i] == '"' ? 2 : 1) *end++ = cell[i];
    used += cell.size();
    return {start, end};
  }
};

/// Where the cells of one of the file's columns go.
struct Target {
  RawColumn* column = nullptr;
  bool is_numeric = false;
  bool has_comma = false;
};

bool read_into(const Target& target, Cursor& cursor, PlainBlock& block) {
  if (double value = 0; target.is_numeric && cursor.take_number(value, target.has_comma)) {
    target.column->numbers.push_back(value);
    return true;
  }
  bool has_doubled_quotes = false;
  std::optional<std::string_view> cell = cursor.take_cell(has_doubled_quotes);
  if (!cell || target.column == nullptr) return cell.has_value();
  if (has_doubled_quotes) cell = block.with_single_quotes(*cell);
  RawColumn& column = *target.column;
  if (target.is_numeric) {
    if (!cell->empty()) column.odd_cells.emplace_back(column.numbers.size(), *cell);
    column.numbers.push_back(missing_value);
  } else {
    column.cells.push_back(*cell);
  }
  return true;
}

}  // namespace

std::optional<Chunk> read_plain_rows(const std::shared_ptr<const std::string>& text,
                                     const Dialect& dialect, const std::vector<Field>& fields) {
  if (!text->ends_with('\n')) return std::nullopt;
  const auto block = std::make_shared<PlainBlock>(text);
  Chunk chunk{.columns = std::vector<RawColumn>(fields.size()), .owner = block};
  std::vector<Target> targets(dialect.width);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const bool has_comma = fields[i].is_written(Convention::european);
    const bool is_numeric = has_comma || fields[i].is_written(Convention::american);
    if (!is_numeric) chunk.columns[i].kind = Kind::text;
    targets[fields[i].position] = {&chunk.columns[i], is_numeric, has_comma};
  }

  for (Cursor cursor(*text, dialect); !cursor.is_at_end(); ++chunk.rows) {
    if (!cursor.is_at_row()) return std::nullopt;
    for (const Target& target : targets) {
      if (!read_into(target, cursor, *block) ||
          !cursor.take_end_of_cell(&target == &targets.back()))
        return std::nullopt;
    }
  }
  chunk.lines = chunk.rows;
  return chunk;
}

std::optional<std::vector<std::size_t>> find_plain_rows(std::string_view text,
                                                        const Dialect& dialect) {
  if (!text.ends_with('\n')) return std::nullopt;
  const bool has_quotes = dialect.quoting && text.find('"') != std::string_view::npos;
  const bool has_returns = text.find('\r') != std::string_view::npos;
  std::vector<std::size_t> starts = {0};
  for (Cursor cursor(text, dialect); has_quotes && !cursor.is_at_end();) {
    if (!cursor.take_row(dialect.width)) return std::nullopt;
    starts.push_back(static_cast<std::size_t>(cursor.at() - text.begin()));
  }
  // Without quotes it is enough to count delimiters, which vectors do.
  for (std::size_t start = starts.back(); start < text.size(); starts.push_back(start)) {
    std::string_view line = text.substr(start, text.find('\n', start) - start);
    start += line.size() + 1;
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (line.empty() || line.starts_with('#')) return std::nullopt;
    if (has_returns && line.find('\r') != std::string_view::npos) return std::nullopt;
    if (count_of(dialect.delimiter, line) + 1 != dialect.width) return std::nullopt;
  }
  return starts;
}

}  // namespace densketch::input
