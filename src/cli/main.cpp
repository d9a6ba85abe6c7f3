#include <fmt/format.h>
#include <fmt/ranges.h>
#include <malloc.h>

#include <CLI/CLI.hpp>

#include <algorithm>
#include <csignal>
#include <new>

#include "cli/command.h"
#include "cli/output/console.h"
#include "densketch/error.h"
#include "input/text.h"

namespace densketch::cli {
namespace {

constexpr int bad_usage_or_input = 2;

void add_option(CLI::App& app, const Option& option) {
  const auto set = [option](const std::string& value) {
    try {
      option.set(value);
    } catch (const Error& error) {
      throw Error(option.names.substr(option.names.find(',') + 1) + ": " + error.what());
    }
  };
  if (!option.is_positional() && option.value.empty()) {
    app.add_flag_callback(option.names, [set] { set(""); }, option.help)->group(option.group);
    return;
  }
  CLI::Option* added = app.add_option(option.names, CLI::callback_t(), option.help);
  added->each(set)->required(option.required)->group(option.group);
  if (!option.is_positional()) added->type_name(option.value);
  if (option.repeats) added->take_all();
  if (option.repeats && option.is_positional()) added->expected(1, -1)->allow_extra_args();
}

void run(int argc, char** argv) {
  CLI::App app("Density estimation in one pass, over a table or a stream.", "densketch");
  app.set_version_flag("--version", "densketch " DENSKETCH_VERSION);
  app.footer(
      "Each command has its own --help, with examples.\n"
      "Those of simulate and fit write the files that the others read.");
  app.get_formatter()->enable_footer_formatting(false);
  app.require_subcommand(0, 1);

  std::vector<std::string> names;
  for (const Command& command : all_commands()) {
    CLI::App* subcommand = app.add_subcommand(command.name, command.summary);
    for (const Option& option : command.options) add_option(*subcommand, option);
    subcommand->footer(fmt::format("Examples:\n  {}", fmt::join(command.examples, "\n  ")));
    subcommand->callback(command.run);
    names.push_back(command.name);
  }

  const std::string first = argc > 1 ? argv[1] : "";
  if (first == "help") {
    const bool is_command = argc > 2 && std::ranges::count(names, argv[2]) > 0;
    return print(is_command ? app.get_subcommand(argv[2])->help("densketch") : app.help());
  }
  if (!first.starts_with('-') && std::ranges::count(names, first) == 0) {
    throw Error(argc > 1 ? "no command " + input::in_quotes(first) + "; " +
                               input::suggestion(first, names)
                         : "give a command, such as `densketch fit table.csv`, or --help");
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw Error(std::string(error.what()) + "; see --help");
  }
}

}  // namespace
}  // namespace densketch::cli

int main(int argc, char** argv) {
  using namespace densketch::cli;
  // A closed pipe is dealt with where the write fails.
  std::signal(SIGPIPE, SIG_IGN);
  // Or the buffers of each batch would go back to the system, and be faulted in again for the next.
  ::mallopt(M_MMAP_THRESHOLD, 4 << 20);
  ::mallopt(M_TRIM_THRESHOLD, 32 << 20);
  try {
    run(argc, argv);
    return 0;
  } catch (const Exit& exit) {
    return exit.status;
  } catch (const std::bad_alloc&) {
    tell("out of memory");
  } catch (const std::exception& error) {
    tell(error.what());
  }
  return bad_usage_or_input;
}
