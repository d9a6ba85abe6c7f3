#include "cli/commands/omissions.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cli/arguments/columns.h"
#include "cli/output/console.h"
#include "input/text.h"

namespace densketch::cli {
namespace {

using input::counted;

/// What instruments and old formats write for a missing value.
constexpr std::array usual_markers = {-99.0,  -99.9,   -200.0,   -999.0,
                                      -999.9, -9999.0, -99999.0, -32768.0};

void tell_of_markers(std::span<const ColumnInfo> columns) {
  for (const double marker : usual_markers) {
    const auto count =
        static_cast<std::uint64_t>(std::ranges::count(columns, marker, &ColumnInfo::min));
    if (count == 0) continue;
    tell(fmt::format("{0} is the least value of {1}; if it stands for none, give --missing {0}",
                     marker, counted(count, "column")));
  }
}

}  // namespace

void check_has_values(const Sketch& sketch, const std::string& first_input) {
  const Info info = sketch.quick_info();
  for (std::size_t i = 0; i < info.columns.size(); ++i) {
    if (info.columns[i].present > 0) continue;
    const std::string cause =
        info.rows + info.skipped_rows == 0
            ? "has no rows"
            : fmt::format(
                  "column {} has no usable values: {} missing, {} out of bounds, {} without weight",
                  input::in_quotes(column_names(sketch.columns())[i]), info.columns[i].missing,
                  info.columns[i].out_of_bounds, info.weightless_rows);
    throw Error(input::about(first_input, cause));
  }
}

void tell_omissions(const Info& info) {
  std::uint64_t missing = 0;
  std::uint64_t outside = 0;
  for (const ColumnInfo& column : info.columns) {
    missing += column.missing;
    outside += column.out_of_bounds;
  }
  const auto tell_of = [](std::uint64_t count, std::string_view noun, std::string_view why) {
    if (count > 0) tell(fmt::format("left out {} {}", counted(count, noun), why));
  };
  tell_of(missing, "value", "as missing, unreadable or not finite");
  tell_of(outside, "value", "outside the bounds");
  tell_of(info.skipped_rows - info.weightless_rows, "row", "altogether, for want of any value");
  tell_of(
      info.weightless_rows, "row",
      info.latest_time ? "without a time or a weight" : "with a weight that is zero or missing");
  tell_of(info.late_rows, "row", "that came too late to count, long after rows with later times");
  tell_of_markers(info.columns);
  if (!info.series) return;
  tell_of(info.series->outside_rows, "row", "of the series, outside the box that --bounds sets");
  tell_of(info.series->incomplete_rows, "row", "of the series, for want of a value");
}

}  // namespace densketch::cli
