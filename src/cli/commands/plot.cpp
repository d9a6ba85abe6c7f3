#include <fmt/format.h>

#include <memory>

#include "cli/arguments/model_file.h"
#include "cli/arguments/options.h"
#include "cli/command.h"
#include "cli/output/console.h"
#include "cli/output/report_output.h"
#include "input/text.h"
#include "report/terminal.h"

namespace densketch::cli {
namespace {

struct PlotSettings {
  std::string model;
  std::vector<std::string> columns;
  ReportOutput report;
};

void plot(const PlotSettings& settings) {
  if (settings.report.path) refuse_overwriting(*settings.report.path, {&settings.model, 1});
  const Sketch sketch = load_model(settings.model);
  const std::vector<std::string> names = column_names(sketch.columns());
  const report::Scene scene{.densities = {sketch.density()},
                            .names = names,
                            .columns = parse_columns(settings.columns, names),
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
  print(report::draw(scene, report::Terminal::of_output()));
}

}  // namespace

Command plot_command() {
  const auto settings = std::make_shared<PlotSettings>();
  return {.name = "plot",
          .summary = "Draw a sketch's density, in the terminal or as a web page",
          .examples = {"densketch plot requests.dsk",
                       "densketch plot requests.dsk -c latency_ms --smooth 2",
                       "densketch plot requests.dsk -o report.html"},
          .options = {model_argument(settings->model),
                      list("-c,--columns", "A,B",
                           "The columns to draw, by name or by position from 1 (default: all)",
                           settings->columns),
                      settings->report.path_option(), settings->report.smooth_option(),
                      settings->report.scale_option()},
          .run = [settings] { plot(*settings); }};
}

}  // namespace densketch::cli
