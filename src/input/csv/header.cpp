#include "input/csv/header.h"

#include <algorithm>
#include <set>
#include <span>

#include "input/cells/census.h"
#include "input/text.h"

namespace densketch::input {
namespace {

using Row = Excerpt::Row;

/// Different cells of text.
std::size_t count_names(const Row& row) {
  const std::set<std::string_view> different(row.cells.begin(), row.cells.end());
  return static_cast<std::size_t>(std::ranges::count_if(different, is_text));
}

bool is_fraction(std::string_view cell) {
  return cell.find('.') != std::string_view::npos && read_cell(cell).kind == Kind::number;
}

}  // namespace

HeaderSearch::HeaderSearch(const Excerpt& excerpt)
    : excerpt_(excerpt), width_(excerpt.dialect.width) {
  std::vector<Census> censuses(width_);
  // The lower half is clear of titles and names.
  for (const Row& row : std::span(excerpt.rows).subspan(excerpt.rows.size() / 2)) {
    if (row.cells.size() != width_) continue;
    for (std::size_t i = 0; i < width_; ++i) censuses[i].add(row.cells[i]);
  }
  for (const Census& census : censuses) kinds_.push_back(census.kind());
}

const Row* HeaderSearch::header() const {
  if (starts_by_counting()) return &excerpt_.rows.front();
  const Row* best = nullptr;
  for (auto row = excerpt_.rows.begin(); row != excerpt_.rows.end(); ++row) {
    if (has_values(*row)) {
      // It may yet be a detail of the export, like "Rows,40", if a full row of names comes next.
      const bool is_detail = is_text(row->cells.front()) && row + 1 != excerpt_.rows.end() &&
                             count_names(row[1]) == width_;
      if (!is_detail) break;
    } else if (may_be_header(*row)) {
      const std::size_t names = count_names(*row);
      // A tie goes to the earlier row, unless a gap sets a later and full one apart.
      const bool is_best = best == nullptr || names > count_names(*best) ||
                           (names == width_ && row->line > row[-1].end_line);
      if (is_best) best = &*row;
      // In a table of text any row could pass for names, so the first that is no title will do.
      const bool is_title = 2 * names <= width_ && !row->cells.front().empty();
      if (!is_title && std::ranges::max(kinds_) <= Kind::text) break;
    }
  }
  return best;
}

bool HeaderSearch::is_subheading(const Row& row) const {
  if (row.cells.size() != width_) return false;
  std::size_t words = 0;
  for (std::size_t i = 0; i < width_; ++i) {
    const Kind kind = read_cell(row.cells[i]).kind;
    if (kind > Kind::text) return false;
    if (kind == Kind::text && kinds_[i] > Kind::text) ++words;
  }
  return words >= 2;
}

const Row* HeaderSearch::first_full_row() const {
  const auto found = std::ranges::find_if(excerpt_.rows, [&](const Row& row) {
    return row.cells.size() == width_ && !std::ranges::all_of(row.cells, &std::string::empty);
  });
  return found == excerpt_.rows.end() ? nullptr : &*found;
}

HeaderSearch::Cells HeaderSearch::aligned(Cells names) const {
  if (names.size() < width_ && !ends_in_filler()) names.insert(names.begin(), "");
  names.resize(width_);
  return names;
}

Role HeaderSearch::role(const Cells& names, std::size_t position) const {
  if (!names[position].empty()) return Role::data;
  if (kinds_[position] == Kind::empty) return Role::filler;
  return position == 0 && has_row_names() ? Role::label : Role::data;
}

/// Whether a row has a value, and no text in a column of values.
bool HeaderSearch::has_values(const Row& row) const {
  if (row.cells.size() != width_) return false;
  bool any = false;
  for (std::size_t i = 0; i < width_; ++i) {
    const Kind kind = read_cell(row.cells[i]).kind;
    if (kind == Kind::text && kinds_[i] > Kind::text) return false;
    any |= kind > Kind::text;
  }
  return any;
}

bool HeaderSearch::may_be_header(const Row& row) const {
  const std::size_t size = row.cells.size();
  const bool fits = size == width_ || (size == width_ + 1 && row.cells.back().empty()) ||
                    (size + 1 == width_ && (has_row_names() || ends_in_filler()));
  return fits && count_names(row) > 0;
}

/// Whether the first row is like "0,1,2" or "country,2019,2020", with nothing but fractions below.
bool HeaderSearch::starts_by_counting() const {
  constexpr std::size_t enough_rows = 10;
  const Cells& cells = excerpt_.rows.front().cells;
  const std::size_t first = read_cell(cells.front()).kind == Kind::number ? 0 : 1;
  if (excerpt_.rows.size() < enough_rows || cells.size() != width_ || first + 2 > width_) {
    return false;
  }
  std::size_t count = parsed<std::size_t>(cells[first]).value_or(0);
  for (std::size_t i = first; i < width_; ++i) {
    const auto agrees = [&](const Row& row) {
      return row.cells.size() == width_ && (row.cells[i].empty() || is_fraction(row.cells[i]));
    };
    if (cells[i] != std::to_string(count++) || kinds_[i] != Kind::number ||
        !std::ranges::all_of(std::span(excerpt_.rows).subspan(1), agrees)) {
      return false;
    }
  }
  return true;
}

/// Whether every row ends in a delimiter.
bool HeaderSearch::ends_in_filler() const {
  return std::ranges::all_of(excerpt_.rows, [&](const Row& row) {
    return row.cells.size() != width_ || row.cells.back().empty();
  });
}

/// Whether the first column could label the rows, as R and pandas write them.
bool HeaderSearch::has_row_names() const {
  std::set<std::string_view> seen;
  return std::ranges::all_of(excerpt_.rows, [&](const Row& row) {
    const std::string& first = row.cells.front();
    return row.cells.size() != width_ || (!is_fraction(first) && seen.insert(first).second);
  });
}

}  // namespace densketch::input
