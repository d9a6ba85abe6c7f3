#include <unistd.h>

#include <memory>
#include <thread>

#include "cli/arguments/options.h"
#include "cli/change/watcher.h"
#include "cli/command.h"
#include "cli/output/console.h"
#include "cli/output/report_output.h"
#include "report/live.h"

namespace densketch::cli {
namespace {

struct WatchCommand : WatchSettings {
  bool serves = false;
  report::Endpoint endpoint;
};

void watch(const WatchCommand& settings) {
  if (!settings.serves) {
    if (!settings.endpoint.names.empty()) throw Error("--allow-host goes with --serve");
    Watcher(settings).run();
    return;
  }
  report::Live live(settings.endpoint, {title_of(source_of(settings.inputs)), "densketch watch"});
  tell("serving the page at " + live.url() + " and its metrics at /metrics");
  Watcher watcher(settings);
  live.board().start(watcher.detector(), watcher.style().time);
  watcher.run([&](const Batch& rows, std::span<const Event> events) {
    live.board().post(watcher.detector(), rows, events);
  });
  // A person wants to look at the end of a file, and a script wants to get on.
  const std::atomic<bool>& stop = *input::stop_on_signals();
  if (stop || ::isatty(STDERR_FILENO) == 0) return;
  tell("the input has ended, and the page stays up until Ctrl-C");
  while (!stop) std::this_thread::sleep_for(std::chrono::milliseconds(100));
}

Option stretch_option(std::string name, std::string value, std::string help,
                      std::optional<Stretch>& target) {
  return {std::move(name), std::move(value), std::move(help),
          [&target](const std::string& text) { target = parse_stretch(text); }};
}

std::vector<Option> watch_options(WatchCommand& settings) {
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
       {"--serve", "[HOST:]PORT", "Serve a live page and /metrics (default host: 127.0.0.1)",
        [&](const std::string& text) {
          settings.endpoint.parse(text);
          settings.serves = true;
        }},
       list("--allow-host", "NAME", "A host name by which the page may be reached",
            settings.endpoint.names),
       flag("--json", "Print each event as one line of JSON", settings.json),
       seed_option(settings.seed)},
      settings.request);
}

}  // namespace

Command watch_command() {
  const auto settings = std::make_shared<WatchCommand>();
  return {.name = "watch",
          .summary = "Report each change in a stream's distribution, with its cause",
          .examples = {"densketch watch requests.csv --window 500",
                       "tail -F -n +1 requests.csv | densketch watch - --window 1m --state "
                       "requests.state",
                       "tcpdump -U -w - | densketch watch - --window 10s --arl 30d --serve 8080"},
          .options = watch_options(*settings),
          .run = [settings] { watch(*settings); }};
}

}  // namespace densketch::cli
