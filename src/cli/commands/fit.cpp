#include <memory>

#include "cli/arguments/options.h"
#include "cli/command.h"
#include "cli/commands/omissions.h"
#include "cli/output/console.h"
#include "cli/output/model_output.h"
#include "cli/output/progress.h"
#include "input/table.h"

namespace densketch::cli {
namespace {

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
  std::vector<ColumnSpec> specs = specs_of(table);
  const std::vector<std::string> names = column_names(specs);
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

void read_all(input::Table& table, const std::function<void(const input::Rows&)>& learn) {
  Progress progress;
  table.read([&](const input::Rows& rows, std::optional<double> share) {
    learn(rows);
    progress.add(rows.rows, share);
  });
}

void account_for(const input::Table& table, const Sketch& sketch, const FitSettings& settings) {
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
    read_all(table, [&](const Batch& rows) { sketch.update(rows); });
    account_for(table, sketch, settings);
    settings.output.deliver(sketch);
    return;
  }
  Groups groups(table.categories()[0].name, column_specs(table, settings), settings.options);
  read_all(table, [&](const input::Rows& rows) {
    if (rows.rows > 0) groups.update(rows, {rows.categories[0].codes, rows.categories[0].texts});
  });
  const std::optional whole = groups.merged();
  account_for(table, *whole, settings);
  settings.output.deliver(groups, whole);
}

Option length_option(std::string names, std::string help, Forgetting& forgetting,
                     std::optional<double>& target) {
  return {std::move(names), "ROWS|DURATION", std::move(help), [&](const std::string& text) {
            const Stretch length = parse_stretch(text);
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
       settings.output.json_option()},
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
