#include <fmt/format.h>

#include <memory>

#include "cli/arguments/options.h"
#include "cli/change/diff_sides.h"
#include "cli/change/findings_output.h"
#include "cli/command.h"
#include "cli/output/report_output.h"
#include "input/text.h"
#include "report/change_scene.h"

namespace densketch::cli {
namespace {

constexpr int found_a_change = 1;

struct DiffCommand : DiffSettings {
  bool json = false;
  ReportOutput report;
};

void write_report(const DiffCommand& settings, const Diff& diff) {
  const Comparison& comparison = diff.comparison;
  report::Scene scene = report::scene_of(comparison, diff.sketches);
  scene.style = settings.report.style;
  settings.report.write({title_of(settings.paths[0]) + " → " + title_of(settings.paths[1]),
                         fmt::format("{} · {} before, {} after", comparison.text,
                                     input::counted(comparison.rows_before, "row"),
                                     input::counted(comparison.rows_after, "row"))},
                        scene);
}

void diff(const DiffCommand& settings) {
  if (settings.report.path) refuse_overwriting(*settings.report.path, settings.paths);
  const Diff diff = diff_of(settings, settings.report.path ? report::rows_for_a_scene : 0);
  if (settings.report.path != "-") {
    print_comparison(diff.comparison, {.json = settings.json, .has_names = diff.has_names});
  }
  if (settings.report.path) write_report(settings, diff);
  if (diff.comparison.changed) throw Exit{found_a_change};
}

Option side_argument(std::string name, std::string help, std::string& path) {
  return {.names = std::move(name),
          .value = "",
          .help = std::move(help),
          .set = [&path](const std::string& text) { path = text; },
          .required = true};
}

std::vector<Option> diff_options(DiffCommand& settings) {
  return settings.scrutiny.with(
      {side_argument("BEFORE", "A table or a .dsk file; - is standard input", settings.paths[0]),
       side_argument("AFTER", "The same", settings.paths[1]),
       {"--alpha", "P", "The greatest chance of a false alarm (default: 0.01)",
        [&](const std::string& text) { settings.alpha = parse_number(text); }},
       flag("--json", "Print the comparison as JSON", settings.json),
       settings.report.path_option(),
       settings.report.smooth_option(),
       settings.report.scale_option(),
       seed_option(settings.seed)},
      settings.request);
}

}  // namespace

Command diff_command() {
  const auto settings = std::make_shared<DiffCommand>();
  return {.name = "diff",
          .summary = "Say whether two tables or sketches differ, and where; exit with 1 if they do",
          .examples = {"densketch diff requests.csv later.parquet -o report.html",
                       "densketch diff requests.dsk later.dsk -c latency_ms --json"},
          .options = diff_options(*settings),
          .run = [settings] { diff(*settings); }};
}

}  // namespace densketch::cli
