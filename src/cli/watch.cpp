#include <memory>

#include "cli/command.h"
#include "cli/options.h"
#include "cli/watcher.h"

namespace densketch::cli {
namespace {

Option stretch_option(std::string name, std::string value, std::string help,
                      std::optional<Stretch>& target) {
  return {std::move(name), std::move(value), std::move(help), [&target](const std::string& text) {
            const Length length = parse_length(text);
            target = {length.amount, length.is_time};
          }};
}

std::vector<Option> options_of(WatchSettings& settings) {
  return settings.scrutiny.with(
      {inputs_argument(settings.inputs),
       stretch_option("--window", "ROWS|DURATION",
                      "One check follows each window, such as 5000 or 10s (default: 1000)",
                      settings.window),
       stretch_option("--arl", "CHECKS|DURATION",
                      "The mean run between false alarms, such as 30d (default: 1000)",
                      settings.arl),
       {"--time", "COL", "The column of times (default: detected)",
        [&](const std::string& text) { settings.request.time = text; }},
       {"--reference", "FILE", "Start at once from a known-good table, a sketch or a saved state",
        [&](const std::string& text) { settings.reference = text; }},
       {"--state", "FILE", "Keep a checkpoint here, and resume from it",
        [&](const std::string& text) { settings.state = text; }},
       {"--flag-below", "P", "Also report each row with a tail probability below P, such as 1e-6",
        [&](const std::string& text) { settings.flag_below = parse_number(text); }},
       {"--silence", "DURATION", "How long a live feed may pause (default: learnt, from 5s up)",
        [&](const std::string& text) { settings.silence = parse_duration(text); }},
       flag("--json", "Print each event as one line of JSON", settings.json),
       seed_option(settings.seed)},
      settings.request);
}

}  // namespace

Command watch_command() {
  const auto settings = std::make_shared<WatchSettings>();
  return {.name = "watch",
          .summary = "Report each change in a stream's distribution, with its cause",
          .examples =
              "  densketch watch requests.csv --window 5000\n"
              "  tail -F -n +1 requests.csv | densketch watch - --window 1m --arl 30d --state "
              "requests.state\n"
              "  tcpdump -U -w - | densketch watch - --window 10s --json",
          .options = options_of(*settings),
          .run = [settings] { Watcher(*settings).run(); }};
}

}  // namespace densketch::cli
