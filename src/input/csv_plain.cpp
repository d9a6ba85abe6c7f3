#include "input/csv_plain.h"

#include <algorithm>
#include <charconv>

namespace densketch::input {

std::optional<Chunk> read_plain_rows(std::string_view text, const Dialect& dialect,
                                     const std::vector<Field>& fields) {
  if (!std::ranges::all_of(fields, &Field::is_plain) || !text.ends_with('\n') ||
      text.find('"') != std::string_view::npos) {
    return std::nullopt;
  }

  Chunk chunk{.columns = std::vector<RawColumn>(fields.size())};
  std::vector<std::vector<double>*> targets(dialect.width);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    targets[fields[i].position] = &chunk.columns[i].numbers;
  }

  // No step below passes a line feed unchecked, and the text ends in one.
  const char delimiter = dialect.delimiter;
  for (const char* at = text.begin(); at != text.end(); ++chunk.rows) {
    if (*at == '#' || *at == '\n' || *at == '\r') return std::nullopt;
    for (std::vector<double>* const& target : targets) {
      if (target != nullptr) {
        double value = missing_value;
        const auto [end, error] = std::from_chars(at, text.end(), value);
        if (error == std::errc::result_out_of_range) return std::nullopt;
        target->push_back(value);
        at = end;
      } else {
        while (*at != delimiter && *at != '\n' && *at != '\r') ++at;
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
  if (!text.ends_with('\n') || text.find('"') != std::string_view::npos) return std::nullopt;
  std::vector<std::size_t> starts = {0};
  std::size_t next_return = text.find('\r');
  for (std::size_t start = 0; start < text.size(); starts.push_back(start)) {
    const std::size_t end = text.find('\n', start);
    if (next_return < start) next_return = text.find('\r', start);
    if (text[start] == '#' || start == end || text[start] == '\r' || next_return < end - 1)
      return std::nullopt;
    std::uint32_t width = 1;
    for (; start <= end; ++start) width += text[start] == dialect.delimiter ? 1 : 0;
    if (width != dialect.width) return std::nullopt;
  }
  return starts;
}

}  // namespace densketch::input
