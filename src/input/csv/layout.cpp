#include "input/csv/layout.h"

#include <fmt/format.h>

#include <algorithm>

#include "densketch/error.h"
#include "input/blocks.h"
#include "input/cells/census.h"
#include "input/csv/dialect.h"
#include "input/csv/header.h"
#include "input/text.h"

namespace densketch::input {
namespace {

using Cells = std::vector<std::string>;
using Row = Excerpt::Row;

/// Zeek's logs name their columns in a "#fields" line, and quote nothing.
std::optional<CsvLayout> find_zeek_layout(std::string_view head) {
  constexpr std::string_view marker = "#fields\t";
  Layout layout{.unit = "line"};
  for (; head.starts_with('#'); ++layout.first_line) {
    const std::string_view line = take_line(head);
    if (!line.starts_with(marker)) continue;
    for (const auto name : split(line.substr(marker.size()), '\t')) {
      layout.add(std::string(name), Role::data);
    }
  }
  if (layout.names.empty()) return std::nullopt;
  return CsvLayout{{.delimiter = '\t', .quoting = false, .width = layout.names.size()}, layout};
}

/// The names in a comment just above the values, as NumPy writes them.
Cells names_in_comment(const Excerpt& excerpt) {
  std::string comment(trimmed(excerpt.last_comment));
  if (excerpt.dialect.delimiter == ' ') squeeze(comment);
  std::string_view text = comment;
  const Cells names = take_row(text, excerpt.dialect);
  const bool fits = names.size() == excerpt.dialect.width && std::ranges::all_of(names, is_text);
  // Any sentence fits a table of one column.
  const bool is_sentence = names.size() == 1 && comment.find(' ') != std::string::npos;
  return fits && !is_sentence ? names : Cells{};
}

Convention find_decimals(const Excerpt& excerpt) {
  Census numbers;
  bool has_commas = false;
  for (const Row& row : excerpt.rows) {
    for (const std::string& cell : row.cells) {
      if (read_cell(cell).kind != Kind::number) continue;
      numbers.add(cell);
      has_commas |= cell.find(',') != std::string::npos;
    }
  }
  const char delimiter = excerpt.dialect.delimiter;
  const bool points_are_usual = delimiter == ',' || (delimiter != ';' && !has_commas);
  return numbers.convention(points_are_usual ? Convention::american : Convention::unknown);
}

/// Takes off a comment mark, or the apostrophe that keeps a spreadsheet from running a formula.
std::string unmarked(const std::string& name) {
  const bool is_marked = (name.starts_with('#') && name.size() > 1) ||
                         (name.starts_with('\'') && name.find_first_of("=+-@") == 1);
  return is_marked ? name.substr(1) : name;
}

}  // namespace

bool shows_layout(std::string_view head) {
  // So many rows without a value are a table of text.
  constexpr std::size_t enough_rows = 8;
  const std::vector<Row> rows = excerpt_of(head).rows;
  const auto is_comment = [](const Row& row) { return row.cells.front().starts_with('#'); };
  if (rows.empty() || (rows.size() < many_comments && is_comment(rows.back()))) return false;
  const auto is_value = [](const std::string& cell) { return read_cell(cell).kind > Kind::text; };
  return rows.size() >= enough_rows || std::ranges::any_of(rows.back().cells, is_value);
}

CsvLayout find_csv_layout(std::string_view head, std::optional<bool> has_header) {
  if (auto zeek = find_zeek_layout(head)) return *zeek;
  const Excerpt excerpt = excerpt_of(head);
  if (excerpt.rows.empty()) throw Error("has no rows");
  const HeaderSearch search(excerpt);
  const bool may_have_header = has_header.value_or(true);

  const Row* header = may_have_header ? search.header() : nullptr;
  if (header == nullptr && has_header.value_or(false)) header = search.first_full_row();
  const Row* first = header != nullptr ? header : search.first_full_row();
  if (first == nullptr) throw Error("has no rows");

  Cells names = header != nullptr ? search.aligned(header->cells) : Cells{};
  if (header == nullptr && may_have_header) names = names_in_comment(excerpt);
  Layout layout{.named = !names.empty(),
                .decimals = find_decimals(excerpt),
                .is_other_dialect = excerpt.dialect.delimiter != ',',
                .unit = "line",
                .first_line = 1 + (header != nullptr ? header->end_line : first->line)};
  for (std::size_t i = 0; i < excerpt.dialect.width; ++i) {
    const Role role = layout.named ? search.role(names, i) : Role::data;
    layout.add(role == Role::label ? std::string(row_names)
               : layout.named      ? unmarked(names[i])
                                   : "",
               role);
  }

  if (first != &excerpt.rows.front()) {
    layout.notes.push_back(
        fmt::format("passed over {} above the table", counted(first->line, "line")));
  }
  if (header != nullptr && header != &excerpt.rows.back() && search.is_subheading(header[1])) {
    layout.notes.push_back(
        fmt::format("passed over line {}, as the columns' units", header[1].line + 1));
    layout.first_line = 1 + header[1].end_line;
  }
  if (!layout.named && may_have_header) {
    layout.notes.emplace_back("found no header, so columns go by position");
  }
  return {excerpt.dialect, layout};
}

}  // namespace densketch::input
