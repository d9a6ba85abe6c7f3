#include <memory>

#include "cli/command.h"
#include "cli/diff_sides.h"
#include "cli/findings_output.h"
#include "cli/options.h"

namespace densketch::cli {
namespace {

constexpr int found_a_change = 1;

struct Settings : DiffSettings {
  bool json = false;
};

void diff(const Settings& settings) {
  const Diff diff = diff_of(settings, /*sketch_tables=*/false);
  print_comparison(diff.comparison, {.json = settings.json, .has_names = diff.has_names});
  if (diff.comparison.changed) throw Exit{found_a_change};
}

Option side_argument(std::string name, std::string help, std::string& path) {
  return {.names = std::move(name),
          .value = "",
          .help = std::move(help),
          .set = [&path](const std::string& text) { path = text; },
          .required = true};
}

std::vector<Option> options_of(Settings& settings) {
  return settings.scrutiny.with(
      {side_argument("BEFORE", "A table or a .dsk file; - is standard input", settings.paths[0]),
       side_argument("AFTER", "The same", settings.paths[1]),
       {"--alpha", "P", "The greatest chance of a false alarm (default: 0.01)",
        [&](const std::string& text) { settings.alpha = parse_number(text); }},
       flag("--json", "Print the comparison as JSON", settings.json),
       seed_option(settings.seed)},
      settings.request);
}

}  // namespace

Command diff_command() {
  const auto settings = std::make_shared<Settings>();
  return {.name = "diff",
          .summary = "Say whether two tables or sketches differ, and where; exit with 1 if they do",
          .examples =
              "  densketch diff monday.csv tuesday.csv\n"
              "  densketch diff monday.dsk tuesday.dsk -c latency_ms --json",
          .options = options_of(*settings),
          .run = [settings] { diff(*settings); }};
}

}  // namespace densketch::cli
