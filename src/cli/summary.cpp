#include "cli/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "cli/console.h"
#include "cli/json.h"
#include "cli/options.h"
#include "input/text.h"

namespace densketch::cli {
namespace {

using input::counted;
using Row = std::vector<std::string>;

std::string rounded(double value, const ColumnInfo& column) {
  return spell_briefly(value, column.spec.notation, column.max - column.min);
}

std::string grouped(std::uint64_t count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string size_in_words(std::size_t bytes) {
  const double kilobytes = static_cast<double>(bytes) / 1e3;
  return kilobytes < 999 ? fmt::format("{:.0f} kB", std::ceil(kilobytes))
                         : fmt::format("{:.1f} MB", kilobytes / 1e3);
}

/// The first column to the left, and the others to the right.
std::string aligned(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    text += fmt::format("  {:<{}}", row[0], widths[0]);
    for (std::size_t i = 1; i < row.size(); ++i) text += fmt::format("  {:>{}}", row[i], widths[i]);
    text += '\n';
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

std::string as_text(const Info& info, const std::vector<std::string>& names) {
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
      info.frozen ? "frozen " : "", name_of(info.method), size_in_words(info.memory), aligned(rows),
      info.series ? as_text(*info.series, info.columns) : "");
}

Json as_json(const SeriesInfo& series) {
  Json box = Json::array();
  for (const Interval& side : series.box) box.push_back({side.low, side.high});
  return {{"wavelet", series.wavelet},
          {"level", series.level},
          {"threshold", name_of(series.threshold)},
          {"box", box},
          {"outside_rows", series.outside_rows},
          {"incomplete_rows", series.incomplete_rows}};
}

Json as_json(const Info& info, const std::vector<std::string>& names) {
  constexpr std::array notations = {"number", "timestamp", "date", "time_of_day", "address"};
  Json columns = Json::array();
  for (std::size_t i = 0; i < names.size(); ++i) {
    const ColumnInfo& column = info.columns[i];
    const ColumnSpec& spec = column.spec;
    columns.push_back({{"name", names[i]},
                       {"present", column.present},
                       {"missing", column.missing},
                       {"out_of_bounds", column.out_of_bounds},
                       {"min", column.min},
                       {"max", column.max},
                       {"mean", column.mean},
                       {"bounds", {spec.bounds.low, spec.bounds.high}},
                       {"step", spec.step ? Json(*spec.step) : Json()},
                       {"notation", notations.at(static_cast<std::size_t>(spec.notation))}});
    if (spec.notation == Notation::number || column.present == 0) continue;
    columns.back()["spelled"] = {{"min", spell(column.min, spec.notation)},
                                 {"max", spell(column.max, spec.notation)},
                                 {"mean", spell(column.mean, spec.notation)}};
  }
  Json result = {{"rows", info.rows},
                 {"skipped_rows", info.skipped_rows},
                 {"weightless_rows", info.weightless_rows},
                 {"method", name_of(info.method)},
                 {"frozen", info.frozen},
                 {"held_rows", info.held_rows},
                 {"memory", info.memory},
                 {"columns", columns}};
  if (info.series) result["series"] = as_json(*info.series);
  return result;
}

}  // namespace

std::vector<std::string> column_names(const Sketch& sketch) {
  std::vector<std::string> names;
  for (const input::Field& field : fields_of(sketch.columns())) names.push_back(field.name);
  return names;
}

Option json_summary_option(bool& json) { return flag("--json", "Print the summary as JSON", json); }

void print_summary(const Sketch& sketch, bool json) {
  const Info info = sketch.info();
  const std::vector<std::string> names = column_names(sketch);
  print(json ? to_text(as_json(info, names)) + "\n" : as_text(info, names));
  if (info.frozen || (info.series && info.held_rows == 0)) return;
  const std::string warning = fmt::format("The sketch holds {}; --frozen saves it without them.",
                                          counted(info.held_rows, "real row"));
  json ? tell(warning) : print("\n" + warning + "\n");
}

}  // namespace densketch::cli
