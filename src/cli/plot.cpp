#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/model_file.h"
#include "cli/options.h"
#include "cli/report_output.h"
#include "cli/summary.h"
#include "input/text.h"
#include "report/terminal.h"

namespace densketch::cli {
namespace {

struct PlotSettings {
  std::string model;
  std::vector<std::string> columns;
  std::optional<std::size_t> width;
  ReportOutput report;
};

std::vector<std::size_t> chosen_columns(const PlotSettings& settings,
                                        std::span<const std::string> names) {
  std::vector<std::size_t> chosen;
  for (const std::string& list : settings.columns) {
    // A name may have a comma in it.
    const bool is_one = std::ranges::count(names, list) > 0;
    for (const std::string_view name :
         is_one ? std::vector<std::string_view>{list} : input::split(list, ',')) {
      std::vector<std::size_t> matches = input::find_name(name, names);
      const std::size_t position = input::parsed<std::size_t>(name).value_or(0);
      if (matches.empty() && position >= 1 && position <= names.size()) matches = {position - 1};
      if (matches.size() != 1) {
        throw Error(
            input::about(settings.model, fmt::format("no column {}; {}", input::in_quotes(name),
                                                     input::suggestion(name, names))));
      }
      if (std::ranges::count(chosen, matches[0]) == 0) chosen.push_back(matches[0]);
    }
  }
  return chosen;
}

void plot(const PlotSettings& settings) {
  if (settings.report.path) refuse_overwriting(*settings.report.path, {&settings.model, 1});
  const Sketch sketch = load_model(settings.model);
  const std::vector<std::string> names = column_names(sketch);
  const report::Scene scene{.densities = {sketch.density()},
                            .names = names,
                            .columns = chosen_columns(settings, names),
                            .style = settings.report.style};
  if (settings.report.path) {
    const Info info = sketch.info();
    settings.report.write(
        {title_of(settings.model),
         fmt::format("{} · {} · {} density", input::counted(info.rows, "row"),
                     input::counted(names.size(), "column"), name_of(info.method))},
        scene);
    return;
  }
  report::Terminal terminal = report::Terminal::of_output();
  terminal.width = settings.width.value_or(terminal.width);
  print(report::draw(scene, terminal));
}

}  // namespace

Command plot_command() {
  const auto settings = std::make_shared<PlotSettings>();
  return {
      .name = "plot",
      .summary = "Draw a sketch's density, in the terminal or as a web page",
      .examples = {"densketch plot requests.dsk",
                   "densketch plot requests.dsk -c latency_ms --smooth 2",
                   "densketch plot requests.dsk -o report.html"},
      .options = {model_argument(settings->model),
                  list("-c,--columns", "A,B",
                       "The columns to draw, by name or by position from 1 (default: all)",
                       settings->columns),
                  settings->report.path_option(),
                  settings->report.smooth_option(),
                  settings->report.scale_option(),
                  {"--width", "N", "Draw N characters wide (default: the terminal's width)",
                   [settings](const std::string& text) { settings->width = parse_count(text); }}},
      .run = [settings] { plot(*settings); }};
}

}  // namespace densketch::cli
