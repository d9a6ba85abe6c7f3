#include "cli/output/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/arguments/columns.h"
#include "cli/arguments/model_file.h"
#include "cli/output/console.h"
#include "cli/output/json_summary.h"
#include "densketch/notation.h"
#include "input/text.h"
#include "report/terminal.h"

namespace densketch::cli {
namespace {

using input::counted;
using Row = std::vector<std::string>;

std::string rounded(double value, const ColumnInfo& column) {
  return spell_briefly(value, column.spec.notation, column.max - column.min);
}

/// A time column may hold plain numbers. Those from 1973 to 2286 are taken for seconds since 1970.
std::string spell_time(double time) {
  return spell_briefly(time,
                       Interval{1e8, 1e10}.contains(time) ? Notation::timestamp : Notation::number);
}

std::string grouped(std::uint64_t count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string size_in_words(std::size_t bytes) {
  const double kilobytes = static_cast<double>(bytes) / 1e3;
  return kilobytes < 999 ? fmt::format("{:.0f} kB", std::ceil(kilobytes))
                         : fmt::format("{:.1f} MB", kilobytes / 1e3);
}

/// The first column to the left, and the others to the right. Each row then has its `ending`.
std::string aligned(const std::vector<Row>& rows, std::span<const std::string> endings = {}) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    text += fmt::format("  {:<{}}", row[0], widths[0]);
    for (std::size_t i = 1; i < row.size(); ++i) text += fmt::format("  {:>{}}", row[i], widths[i]);
    const auto place = static_cast<std::size_t>(&row - rows.data());
    text += place < endings.size() && !endings[place].empty() ? "  " + endings[place] + '\n' : "\n";
  }
  return text;
}

std::string as_text(const SeriesInfo& series, const std::vector<ColumnInfo>& columns) {
  std::string box;
  for (std::size_t i = 0; i < series.box.size(); ++i) {
    box +=
        fmt::format("{}[{}, {}]", box.empty() ? "" : " x ", rounded(series.box[i].low, columns[i]),
                    rounded(series.box[i].high, columns[i]));
  }
  return fmt::format(
      "\n{} at level {}, threshold {}, on {}\n{} outside the box, and {} incomplete\n",
      series.wavelet, series.level, name_of(series.threshold), box,
      counted(series.outside_rows, "row"), grouped(series.incomplete_rows));
}

std::string as_table(const Sketch& sketch, const Info& info) {
  constexpr std::size_t shape_width = 16;
  const std::vector<std::string> names = column_names(sketch.columns());
  std::vector<std::string> shapes = report::shapes(sketch, shape_width);
  shapes.insert(shapes.begin(), shapes[0].empty() ? "" : "shape");
  const bool any_outside = std::ranges::any_of(info.columns, &ColumnInfo::out_of_bounds);
  std::vector<Row> rows = {{"column", "min", "mean", "max", "missing"}};
  if (any_outside) rows.back().emplace_back("out of bounds");
  for (std::size_t i = 0; i < names.size(); ++i) {
    const ColumnInfo& column = info.columns[i];
    rows.push_back({input::printable(names[i]), rounded(column.min, column),
                    rounded(column.mean, column), rounded(column.max, column),
                    grouped(column.missing)});
    if (any_outside) rows.back().push_back(grouped(column.out_of_bounds));
  }
  return fmt::format(
      "{}{} in a {}{} sketch of {}\n\n{}{}", counted(info.rows, "row"),
      info.skipped_rows > 0 ? " (and " + grouped(info.skipped_rows) + " skipped)" : "",
      info.frozen ? "frozen " : "", name_of(info.method), size_in_words(info.memory),
      aligned(rows, shapes), info.series ? as_text(*info.series, info.columns) : "");
}

std::string as_text(const Forgetting& forgetting, const Info& info) {
  const std::optional<double> length = forgetting.window ? forgetting.window : forgetting.half_life;
  if (!length) return "";
  const std::string span = forgetting.by_time ? spell_duration(*length)
                                              : counted(static_cast<std::uint64_t>(*length), "row");
  const std::string end = info.latest_time ? ", up to " + spell_time(*info.latest_time) : "";
  return forgetting.window
             ? fmt::format("\nThe density is of the last {}{}.\n", span, end)
             : fmt::format("\nThe density fades with a half-life of {}{}.\n", span, end);
}

std::string as_text(const Groups& groups) {
  constexpr std::size_t most_listed = 20;
  const auto all = sketches_of(groups);
  std::vector<Row> rows = {{input::printable(groups.by()), "rows"}};
  for (const auto& [value, sketch] : all) {
    if (rows.size() > most_listed && sketch != groups.other()) continue;
    rows.push_back({value.empty() ? "(missing)" : input::printable(value),
                    grouped(sketch->quick_info().rows)});
  }
  const std::size_t unlisted = all.size() + 1 - rows.size();
  return fmt::format(
      "\n{}:\n\n{}{}", counted(all.size(), "group"), aligned(rows),
      unlisted > 0 ? fmt::format("  and {} more, which --json lists\n", grouped(unlisted)) : "");
}

std::string as_text(const Sketch& sketch, const Info& info) {
  return as_table(sketch, info) + as_text(sketch.options().forgetting, info);
}

void warn_of_held_rows(const Info& info, bool json) {
  if (info.frozen || (info.series && info.held_rows == 0)) return;
  const std::string warning = fmt::format("The sketch holds {}; --frozen saves it without them.",
                                          counted(info.held_rows, "real row"));
  json ? tell(warning) : print("\n" + warning + "\n");
}

}  // namespace

void print_summary(const Sketch& sketch, bool json) {
  const Info info = sketch.info();
  print(json ? json_summary(sketch, info) : as_text(sketch, info));
  warn_of_held_rows(info, json);
}

void print_summary(const Groups& groups, const Sketch& whole, bool json) {
  Info info = whole.info();
  info.memory = groups.memory();
  info.held_rows = 0;
  for (const auto& [value, sketch] : sketches_of(groups))
    info.held_rows += sketch->quick_info().held_rows;
  print(json ? json_summary(groups, whole, info) : as_text(whole, info) + as_text(groups));
  warn_of_held_rows(info, json);
}

}  // namespace densketch::cli
