#include "input/csv/footer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "input/text.h"

namespace densketch::input {
namespace {

using Lines = std::span<const std::string_view>;

constexpr std::size_t longest_summary = 20;
constexpr std::array<std::string_view, 7> summary_labels = {
    "total", "totals", "grand total", "sum", "summary", "average", "mean"};

/// The first cell of a line that has anything in it, without quotes, capitals or a colon.
std::string label_of(std::string_view line, char delimiter) {
  for (const std::string_view cell : split(line, delimiter)) {
    const std::string_view label = bare(cell);
    if (!label.empty()) return lowercase(label.substr(0, label.find(':')));
  }
  return {};
}

/// Where a summary begins: at a label that no earlier row has, with no ordinary row after it.
std::size_t start_of_summary(Lines lines, const Dialect& dialect) {
  const auto label = [&](std::string_view line) { return label_of(line, dialect.delimiter); };
  std::size_t start = lines.size();
  for (std::size_t from_end = 1; from_end <= std::min(lines.size(), longest_summary); ++from_end) {
    const std::size_t i = lines.size() - from_end;
    std::string_view line = lines[i];
    const std::string word = label(line);
    if (std::ranges::count(summary_labels, word) > 0 &&
        std::ranges::count(lines.first(i), word, label) == 0) {
      start = i;
    } else if (!word.empty() && take_row(line, dialect).size() == dialect.width) {
      break;
    }
  }
  return start;
}

}  // namespace

std::string cut_footer(std::string& text, const Dialect& dialect, bool keep_empty_rows) {
  std::vector<std::string_view> lines;
  for (std::string_view rest = text; !rest.empty();) lines.push_back(take_line(rest));

  std::size_t end = lines.size();
  std::size_t empty_rows = 0;
  const auto cut_empty_lines = [&] {
    for (; end > 0 && is_empty_row(lines[end - 1], dialect.delimiter); --end) {
      const bool is_row =
          dialect.width == 1 || lines[end - 1].find(dialect.delimiter) != std::string_view::npos;
      if (is_row && keep_empty_rows) break;
      if (is_row && dialect.width > 1) ++empty_rows;
    }
  };

  std::string note;
  cut_empty_lines();
  if (const std::size_t start = start_of_summary(Lines(lines).first(end), dialect); start < end) {
    note = fmt::format("passed over a summary below the table, from {}", in_quotes(lines[start]));
    end = start;
    cut_empty_lines();
  } else if (empty_rows > 0) {
    note = fmt::format("passed over {} below the table", counted(empty_rows, "empty row"));
  }
  if (end < lines.size()) text.resize(static_cast<std::size_t>(lines[end].data() - text.data()));
  return note;
}

}  // namespace densketch::input
