#include "input/csv_plain.h"

#include <algorithm>
#include <charconv>

namespace densketch::input {
namespace {

/// Unlike `std::count`, it counts in 32 bits, which doubles what a vector holds.
std::uint32_t count_of(char wanted, std::string_view text) {
  std::uint32_t count = 0;
  for (const char letter : text) count += letter == wanted ? 1 : 0;
  return count;
}

/// The delimiters within a line's quotes, or nothing if a quote is left open or starts in mid-cell.
std::optional<std::uint32_t> quoted_delimiters(std::string_view line, char delimiter) {
  std::uint32_t count = 0;
  for (std::size_t open = line.find('"'); open != std::string_view::npos;) {
    const std::size_t close = line.find('"', open + 1);
    // A doubled quote counts as one that closes and one that opens.
    const bool may_open = open == 0 || line[open - 1] == delimiter || line[open - 1] == '"';
    if (!may_open || close == std::string_view::npos) return std::nullopt;
    count += count_of(delimiter, line.substr(open, close - open));
    open = line.find('"', close + 1);
  }
  return count;
}

}  // namespace

std::optional<Chunk> read_plain_rows(std::string_view text, const Dialect& dialect,
                                     const std::vector<Field>& fields) {
  if (!text.ends_with('\n') || text.find('"') != std::string_view::npos) return std::nullopt;

  Chunk chunk{.columns = std::vector<RawColumn>(fields.size())};
  std::vector<RawColumn*> targets(dialect.width);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (!fields[i].is_plain()) chunk.columns[i].kind = Kind::text;
    targets[fields[i].position] = &chunk.columns[i];
  }

  // No step below passes a line feed unchecked, and the text ends in one.
  const char delimiter = dialect.delimiter;
  for (const char* at = text.begin(); at != text.end(); ++chunk.rows) {
    if (*at == '#' || *at == '\n' || *at == '\r') return std::nullopt;
    for (RawColumn* const& target : targets) {
      if (target != nullptr && target->kind == Kind::number) {
        double value = missing_value;
        const auto [end, error] = std::from_chars(at, text.end(), value);
        if (error == std::errc::result_out_of_range) return std::nullopt;
        target->numbers.push_back(value);
        at = end;
      } else {
        const char* const start = at;
        while (*at != delimiter && *at != '\n' && *at != '\r') ++at;
        if (target != nullptr) target->cells.emplace_back(start, at);
      }
      const bool is_last = &target == &targets.back();
      if (is_last && *at == '\r') ++at;
      if (*at++ != (is_last ? '\n' : delimiter)) return std::nullopt;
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
  for (std::size_t start = 0; start < text.size(); starts.push_back(start)) {
    std::string_view line = text.substr(start, text.find('\n', start) - start);
    start += line.size() + 1;
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (line.empty() || line.starts_with('#')) return std::nullopt;
    if (has_returns && line.find('\r') != std::string_view::npos) return std::nullopt;
    const auto quoted = has_quotes ? quoted_delimiters(line, dialect.delimiter) : 0;
    if (!quoted || count_of(dialect.delimiter, line) - *quoted + 1 != dialect.width)
      return std::nullopt;
  }
  return starts;
}

}  // namespace densketch::input
