#include "input/csv_layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "densketch/error.h"
#include "input/census.h"
#include "input/csv_dialect.h"
#include "input/text.h"

namespace densketch::input {
namespace {

using Cells = std::vector<std::string>;
using Row = Sample::Row;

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

bool is_text(const std::string& cell) { return read_cell(cell).kind == Kind::text; }

/// The sample, and what its columns hold.
class Top {
 public:
  explicit Top(const Sample& sample) : sample_(sample), width_(sample.dialect.width) {
    std::vector<Census> censuses(width_);
    // The lower half is clear of titles and names.
    for (const Row& row : std::span(sample.rows).subspan(sample.rows.size() / 2)) {
      if (row.cells.size() != width_) continue;
      for (std::size_t i = 0; i < width_; ++i) censuses[i].add(row.cells[i]);
    }
    for (const Census& census : censuses) kinds_.push_back(census.kind());
  }

  /// The row that names the columns, if there is one. Of the rows above the values, it is the one
  /// with the most names, which sets it apart from titles, groups of columns and units.
  const Row* header() const {
    const Row* best = nullptr;
    bool after_values = false;
    for (const Row& row : sample_.rows) {
      if (has_values(row)) {
        // One such row may be a detail of the export, like "Rows,40"; two begin the table.
        if (std::exchange(after_values, true)) break;
        continue;
      }
      if (after_values ? count_names(row) < width_ : !may_be_header(row)) continue;
      const auto names = [&](const Row& some) { return count_names(some); };
      const bool is_new_paragraph = best != nullptr && row.line > (&row - 1)->end_line;
      if (best == nullptr || names(row) > names(*best) ||
          (is_new_paragraph && names(row) == names(*best) && !after_values)) {
        best = &row;
      }
      after_values = false;
    }
    return best;
  }

  /// The first row of the table's width.
  const Row* first_full_row() const {
    const auto found = std::ranges::find_if(sample_.rows, [&](const Row& row) {
      return row.cells.size() == width_ && !std::ranges::all_of(row.cells, &std::string::empty);
    });
    return found == sample_.rows.end() ? nullptr : &*found;
  }

  /// One name a column, from a header that may be a cell short or long.
  Cells aligned(Cells names) const {
    if (names.size() < width_ && !ends_in_filler()) names.insert(names.begin(), "");
    names.resize(width_);
    return names;
  }

  Role role(const Cells& names, std::size_t position) const {
    if (!names[position].empty()) return Role::data;
    if (kinds_[position] == Kind::empty) return Role::filler;
    return position == 0 && has_row_names() ? Role::label : Role::data;
  }

 private:
  bool ends_in_filler() const { return kinds_.back() == Kind::empty && !has_row_names(); }

  /// Whether the first column could label the rows, as R and pandas write them.
  bool has_row_names() const {
    std::set<std::string_view> seen;
    return std::ranges::all_of(sample_.rows, [&](const Row& row) {
      const std::string& first = row.cells.front();
      const bool is_fraction = !is_text(first) && first.find('.') != std::string::npos;
      return row.cells.size() != width_ || (!is_fraction && seen.insert(first).second);
    });
  }

  /// Whether a row has a value, and no text where a column has none.
  bool has_values(const Row& row) const {
    if (row.cells.size() != width_) return false;
    bool any = false;
    for (std::size_t i = 0; i < width_; ++i) {
      const Kind kind = read_cell(row.cells[i]).kind;
      if (kind == Kind::text && kinds_[i] > Kind::text) return false;
      any |= kind > Kind::text;
    }
    return any;
  }

  bool may_be_header(const Row& row) const {
    const std::size_t size = row.cells.size();
    const bool fits = size == width_ || (size == width_ + 1 && row.cells.back().empty()) ||
                      (size + 1 == width_ && (has_row_names() || ends_in_filler()));
    return fits && count_names(row) > 0;
  }

  /// Different cells of text.
  static std::size_t count_names(const Row& row) {
    const std::set<std::string> different(row.cells.begin(), row.cells.end());
    return static_cast<std::size_t>(std::ranges::count_if(different, is_text));
  }

  const Sample& sample_;
  std::size_t width_;
  std::vector<Kind> kinds_;
};

/// The names in a comment just above the values, as NumPy writes them.
Cells names_in_comment(const Sample& sample) {
  std::string comment(trimmed(sample.last_comment));
  if (sample.dialect.delimiter == ' ') squeeze(comment);
  std::string_view text = comment;
  const Cells names = take_row(text, sample.dialect);
  const bool fits = names.size() == sample.dialect.width && std::ranges::all_of(names, is_text);
  // Any sentence fits a table of one column.
  const bool is_sentence = names.size() == 1 && comment.find(' ') != std::string::npos;
  return fits && !is_sentence ? names : Cells{};
}

Convention find_decimals(const Sample& sample) {
  Census numbers;
  bool has_commas = false;
  for (const Row& row : sample.rows) {
    for (const std::string& cell : row.cells) {
      if (read_cell(cell).kind != Kind::number) continue;
      numbers.add(cell);
      has_commas |= cell.find(',') != std::string::npos;
    }
  }
  const char delimiter = sample.dialect.delimiter;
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

CsvLayout find_csv_layout(std::string_view head, std::optional<bool> has_header) {
  if (auto zeek = find_zeek_layout(head)) return *zeek;
  const Sample sample = sample_rows(head);
  if (sample.rows.empty()) throw Error("has no rows");
  const Top top(sample);

  const Row* header = has_header == false ? nullptr : top.header();
  if (header == nullptr && has_header == true) header = top.first_full_row();
  const Row* first = header != nullptr ? header : top.first_full_row();
  if (first == nullptr) throw Error("has no rows");

  Cells names = header != nullptr ? top.aligned(header->cells) : Cells{};
  if (header == nullptr && has_header != false) names = names_in_comment(sample);
  Layout layout{.named = !names.empty(),
                .decimals = find_decimals(sample),
                .unit = "line",
                .first_line = 1 + (header != nullptr ? header->end_line : first->line)};
  for (std::size_t i = 0; i < sample.dialect.width; ++i) {
    const Role role = layout.named ? top.role(names, i) : Role::data;
    layout.add(role == Role::label ? "row names" : layout.named ? unmarked(names[i]) : "", role);
  }

  if (first != &sample.rows.front()) {
    layout.notes.push_back(
        fmt::format("passed over {} above the table", counted(first->line, "line")));
  }
  if (!layout.named && has_header != false) {
    layout.notes.emplace_back("found no header, so columns go by position");
  }
  return {sample.dialect, layout};
}

}  // namespace densketch::input
