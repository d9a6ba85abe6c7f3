#include "input/csv/dialect.h"

#include <algorithm>
#include <map>

#include "input/text.h"

namespace densketch::input {
namespace {

/// Enough to outweigh a long preamble, and few enough to try every delimiter in a millisecond.
constexpr std::size_t sample_lines = 100;
constexpr std::size_t sample_bytes = std::size_t{256} << 10;
constexpr std::size_t fewest_sample_lines = 3;

/// In order of preference: a comma may also be a decimal mark, and a space may be anything.
constexpr std::string_view delimiters = "\t;|, ";
constexpr std::string_view sure_delimiters = "\t;|,";
/// Stands for the delimiter of a table that has none, where commas are decimal marks.
constexpr char no_delimiter = '\x1f';

std::string_view first_lines(std::string_view head) {
  std::string_view rest = head;
  std::size_t bytes = 0;
  for (std::size_t lines = 0; !rest.empty() && lines < sample_lines;) {
    const std::string_view line = take_line(rest);
    if (trimmed(line).empty() || line.starts_with("# ")) continue;
    bytes += line.size();
    if (++lines >= fewest_sample_lines && bytes > sample_bytes) break;
  }
  return head.substr(0, head.size() - rest.size());
}

/// The width that accounts for the most cells.
std::size_t usual_width(const std::vector<Excerpt::Row>& rows) {
  std::map<std::size_t, std::size_t> cells{{1, 0}};
  for (const Excerpt::Row& row : rows) cells[row.cells.size()] += row.cells.size();
  return std::ranges::max_element(cells, {}, [](const auto& entry) { return entry.second; })->first;
}

Excerpt split_by(char delimiter, std::string text) {
  if (delimiter == ' ') squeeze(text);
  Excerpt excerpt{.dialect = {.delimiter = delimiter}};
  std::size_t line = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view start = rest;
    const std::string_view first_line = take_line(rest);
    if (is_comment(first_line) && excerpt.rows.empty()) excerpt.last_comment = first_line.substr(1);
    if (is_comment(first_line) || trimmed(first_line).empty()) {
      ++line;
      continue;
    }
    rest = start;
    std::vector<std::string> cells = take_row(rest, excerpt.dialect);
    const std::size_t lines = count_line_ends(start.substr(0, start.size() - rest.size()));
    excerpt.rows.push_back({std::move(cells), line, line + std::max<std::size_t>(lines, 1)});
    line = excerpt.rows.back().end_line;
  }
  excerpt.dialect.width = usual_width(excerpt.rows);
  return excerpt;
}

/// A value counts most, and text that holds some other delimiter counts nothing.
double merit(std::string_view cell, char delimiter) {
  if (read_cell(cell).kind > Kind::text) return 2;
  const auto is_foreign = [&](char letter) {
    return letter != delimiter && sure_delimiters.find(letter) != std::string_view::npos;
  };
  return std::ranges::any_of(cell, is_foreign) ? 0 : 1;
}

/// The sum, over the rows of the usual width, of their cells' mean merit.
double merit(const Excerpt& excerpt) {
  double sum = 0;
  for (const Excerpt::Row& row : excerpt.rows) {
    if (row.cells.size() != excerpt.dialect.width) continue;
    for (const std::string& cell : row.cells) sum += merit(cell, excerpt.dialect.delimiter);
  }
  return sum / static_cast<double>(excerpt.dialect.width);
}

/// Whether lines like "1,5" are one column, which is so only below a header of one name.
bool has_one_name(const Excerpt& undivided) {
  const auto has_several_names = [&](const Excerpt::Row& row) {
    return is_text(row.cells.front()) &&
           row.cells.front().find_first_of(sure_delimiters) != std::string::npos;
  };
  return !undivided.rows.empty() && is_text(undivided.rows.front().cells.front()) &&
         std::ranges::none_of(undivided.rows, has_several_names);
}

}  // namespace

Excerpt excerpt_of(std::string_view head) {
  const std::string text(first_lines(head));
  std::vector<Excerpt> candidates;
  for (const char delimiter : delimiters) {
    if (delimiter != ',' && text.find(delimiter) == std::string::npos) continue;
    Excerpt excerpt = split_by(delimiter, text);
    if (delimiter == ',' || excerpt.dialect.width > 1) candidates.push_back(std::move(excerpt));
  }
  Excerpt best = std::move(*std::ranges::max_element(
      candidates, {}, [](const Excerpt& excerpt) { return merit(excerpt); }));
  if (best.dialect.width > 2) return best;
  Excerpt undivided = split_by(no_delimiter, text);
  return has_one_name(undivided) && merit(undivided) > merit(best) ? undivided : best;
}

}  // namespace densketch::input
