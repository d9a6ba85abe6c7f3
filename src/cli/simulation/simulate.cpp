#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <memory>

#include "base/threads.h"
#include "cli/arguments/options.h"
#include "cli/command.h"
#include "cli/output/console.h"
#include "cli/output/table_output.h"
#include "cli/simulation/laws.h"
#include "cli/simulation/traffic.h"
#include "densketch/error.h"
#include "input/text.h"

namespace densketch::cli {
namespace {

/// Each slice has dice of its own, so that threads can share the drawing.
constexpr std::size_t slice_rows = 2048;
constexpr std::size_t batch_rows = 16 * slice_rows;

struct SimulateSettings {
  std::string name;
  std::uint64_t rows = 0;
  std::uint64_t seed = 0;
  Destination destination;
};

std::string names_to_simulate(std::string_view separator) {
  std::vector<std::string> names;
  for (const Law& law : known_laws()) names.push_back(law.name);
  names.insert(names.end(), {"traffic", "scan"});
  return fmt::to_string(fmt::join(names, separator));
}

void simulate_capture(const SimulateSettings& settings, bool has_scan) {
  const Destination& destination = settings.destination;
  const std::string extension = destination.extension();
  if ((!extension.empty() && extension != ".pcap") ||
      (destination.path == "-" && ::isatty(STDOUT_FILENO) != 0)) {
    throw Error(settings.name +
                " is a capture; give -o FILE.pcap, or pipe it to `densketch convert -`");
  }
  ByteOutput output(destination, {});
  const std::string secret = write_traffic(settings.rows, has_scan, settings.seed, output.sink());
  output.finish();
  if (!secret.empty()) tell(secret);
}

void simulate(const SimulateSettings& settings) {
  const std::string name = input::lowercase(settings.name);
  if (name == "traffic" || name == "scan") return simulate_capture(settings, name == "scan");
  const std::vector<Law> laws = known_laws();
  const auto law = std::ranges::find(laws, name, &Law::name);
  if (law == laws.end()) {
    throw Error(fmt::format("no law {}; the choices are {}", input::in_quotes(settings.name),
                            names_to_simulate(", ")));
  }

  TableOutput output(settings.destination, numeric_fields(law->columns));
  std::vector columns(law->columns.size(), std::vector<double>(batch_rows));
  for (std::uint64_t done = 0; done < settings.rows;) {
    const std::size_t rows = std::min(batch_rows, settings.rows - done);
    for_each_task((rows + slice_rows - 1) / slice_rows, [&](std::size_t slice) {
      const std::size_t first = slice * slice_rows;
      // The streams count down, as those of a sketch with the same seed count up.
      Dice dice(settings.seed, ~(done + first));
      std::vector<double> row(columns.size());
      for (std::size_t i = first; i < first + slice_rows; ++i) {
        law->draw(dice, row);
        for (std::size_t j = 0; j < row.size(); ++j) columns[j][i] = row[j];
      }
    });
    done += rows;
    output.write(batch_of(columns, rows),
                 static_cast<double>(done) / static_cast<double>(settings.rows));
  }
  output.finish();
}

std::vector<Option> simulate_options(SimulateSettings& settings) {
  return {{.names = "NAME",
           .value = names_to_simulate("|"),
           .help = "One of " + names_to_simulate(", ") + ". The last two are captures.",
           .set = [&](const std::string& text) { settings.name = text; },
           .required = true},
          {.names = "-n,--rows",
           .value = "N",
           .help = "How many rows, such as 1000 or 1e6",
           .set = [&](const std::string& text) { settings.rows = parse_count(text); },
           .required = true},
          seed_option(settings.seed),
          settings.destination.path_option(),
          settings.destination.json_option()};
}

}  // namespace

Command simulate_command() {
  const auto settings = std::make_shared<SimulateSettings>();
  return {.name = "simulate",
          .summary = "Draw rows from a known distribution, to try things on",
          .examples = {"densketch simulate claw -n 5",
                       "densketch simulate requests -n 20000 -o requests.csv",
                       "densketch simulate requests -n 20000 --seed 1 -o later.parquet",
                       "densketch simulate scan -n 20000 -o scan.pcap"},
          .options = simulate_options(*settings),
          .run = [settings] { simulate(*settings); }};
}

}  // namespace densketch::cli
