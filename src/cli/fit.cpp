#include <fmt/format.h>

#include <memory>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/model_file.h"
#include "cli/options.h"
#include "cli/progress.h"
#include "cli/summary.h"
#include "input/table.h"
#include "input/text.h"

namespace densketch::cli {
namespace {

using input::counted;

struct FitSettings {
  std::vector<std::string> inputs;
  input::Request request;
  std::vector<std::string> bounds;
  std::vector<std::string> steps;
  Options options;
  std::optional<std::string> by;
  ModelOutput output;
};

std::vector<ColumnSpec> column_specs(const input::Table& table, const FitSettings& settings) {
  std::vector<std::string> names;
  std::vector<ColumnSpec> specs = specs_of(table);
  for (const input::Field& column : table.columns()) names.push_back(column.name);
  for (const std::string& text : settings.bounds) {
    const auto [column, value] = parse_assignment(text, names);
    specs[column].bounds = parse_interval(value, specs[column].notation);
  }
  for (const std::string& text : settings.steps) {
    const auto [column, value] = parse_assignment(text, names);
    specs[column].step = parse_number(value);
  }
  return specs;
}

void check_has_values(const Sketch& sketch, const std::string& first_input) {
  const Info info = sketch.quick_info();
  for (std::size_t i = 0; i < info.columns.size(); ++i) {
    if (info.columns[i].present > 0) continue;
    const std::string cause =
        info.rows + info.skipped_rows == 0
            ? "has no rows"
            : fmt::format(
                  "column {} has no usable values: {} missing, {} out of bounds, {} without weight",
                  input::in_quotes(column_names(sketch)[i]), info.columns[i].missing,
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
  if (!info.series) return;
  tell_of(info.series->outside_rows, "row", "of the series, outside the box that --bounds sets");
  tell_of(info.series->incomplete_rows, "row", "of the series, for want of a value");
}

/// Gives each batch to `learn`, and then tells what was left out of the sketch that `whole`
/// returns.
template <class Learn, class Whole>
void read_all(input::Table& table, const FitSettings& settings, Learn learn, Whole whole) {
  Progress progress;
  table.read([&](const input::Rows& rows, std::optional<double> share) {
    learn(rows);
    progress.add(rows.rows, share);
  });
  progress.clear();
  const Sketch& sketch = whole();
  check_has_values(sketch, source_of(settings.inputs));
  tell_each(table.notes());
  tell_omissions(sketch.quick_info());
}

void fit(FitSettings settings) {
  if (settings.output.path) refuse_overwriting(*settings.output.path, settings.inputs);
  input::Request& request = settings.request;
  Forgetting& forgetting = settings.options.forgetting;
  if (forgetting.by_time && !request.time) request.time = "";
  if (request.time && !forgetting.by_time) {
    throw Error(
        "--time needs a duration, such as --half-life 10m or --window 1h; a plain number counts "
        "rows");
  }
  if (settings.by) request.categories = {*settings.by};
  input::Table table(settings.inputs, request);
  if (forgetting.by_time && !table.time())
    throw Error("a duration needs times; name their column with --time");

  if (!settings.by) {
    Sketch sketch(column_specs(table, settings), settings.options);
    read_all(
        table, settings, [&](const Batch& rows) { sketch.update(rows); },
        [&]() -> const Sketch& { return sketch; });
    settings.output.deliver(std::move(sketch));
    return;
  }
  Groups groups(table.categories()[0].name, column_specs(table, settings), settings.options);
  const auto learn = [&](const input::Rows& rows) {
    if (rows.rows > 0) groups.update(rows, {rows.categories[0].codes, rows.categories[0].texts});
  };
  read_all(table, settings, learn, [&] { return groups.merged(); });
  settings.output.deliver(std::move(groups));
}

Option length_option(std::string names, std::string help, Forgetting& forgetting,
                     std::optional<double>& target) {
  return {std::move(names), "ROWS|DURATION", std::move(help), [&](const std::string& text) {
            const Length length = parse_length(text);
            target = length.amount;
            forgetting.by_time = length.is_time;
          }};
}

std::vector<Option> fit_options(FitSettings& settings) {
  Options& options = settings.options;
  return with_input_options(
      {inputs_argument(settings.inputs),
       settings.output.path_option(/*required=*/false),
       {"--method", "auto|wavelet|copula|mixture|series",
        "auto is wavelet for one or two columns; above, the best of the first three",
        [&](const std::string& text) { options.method = parse_method(text); }},
       {"--wavelet", "NAME",
        "For series: haar, db1 to db10, or sym2 to sym10 (default: by the columns)",
        [&](const std::string& text) { options.series.wavelet = text; }},
       {"--level", "N", "For series: 2^N cells a column (default: by the columns and the memory)",
        [&](const std::string& text) { options.series.level = parse_count(text); }},
       {"--threshold", "hard|soft|none", "For series: the universal threshold (default: hard)",
        [&](const std::string& text) { options.series.threshold = parse_threshold(text); }},
       list("--bounds", "COL=LOW:HIGH", "Where a column's density ends; a side may be empty",
            settings.bounds),
       list("--step", "COL=STEP",
            "The unit a column was rounded to, 0 for none (default: detected)", settings.steps),
       {"--weights", "COL", "The column that holds each row's weight",
        [&](const std::string& text) { settings.request.weights = text; }},
       length_option("--half-life", "Halve a row's weight each time it ages this much",
                     options.forgetting, options.forgetting.half_life),
       length_option("--window", "Keep only the latest rows", options.forgetting,
                     options.forgetting.window),
       {"--time", "COL", "The column of times, for a duration (default: the first of timestamps)",
        [&](const std::string& text) { settings.request.time = text; }},
       {"--by", "COL", "Keep a sketch for each value of this column, such as a host",
        [&](const std::string& text) { settings.by = text; }},
       {"--memory", "SIZE", "The most that the sketch may take (default: 64MB)",
        [&](const std::string& text) { options.memory = parse_memory(text); }},
       settings.output.frozen_option(),
       seed_option(options.seed),
       json_summary_option(settings.output.json)},
      settings.request);
}

}  // namespace

Command fit_command() {
  const auto settings = std::make_shared<FitSettings>();
  return {
      .name = "fit",
      .summary = "Sketch the distribution of a table's numeric columns, in one pass",
      .examples = {"densketch fit requests.csv -o requests.dsk",
                   "densketch fit later.parquet -c latency_ms,bytes -o later.dsk",
                   "densketch fit scan.pcap -c bytes --by protocol --half-life 1h -o protocols.dsk",
                   "densketch simulate claw -n 1e5 | densketch fit -"},
      .options = fit_options(*settings),
      .run = [settings] { fit(*settings); }};
}

}  // namespace densketch::cli
