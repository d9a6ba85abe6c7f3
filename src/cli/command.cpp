#include "cli/command.h"

#include <algorithm>
#include <climits>
#include <memory>

#include "base/threads.h"
#include "cli/arguments/options.h"

namespace densketch::cli {
namespace {

void add_threads_option(Command& command) {
  const auto threads = std::make_shared<int>(0);
  command.options.push_back({"--threads", "N", "Use at most N threads (default: every core)",
                             [threads](const std::string& text) {
                               *threads = static_cast<int>(
                                   std::min<std::uint64_t>(parse_count(text), INT_MAX));
                             }});
  command.run = [threads, run = std::move(command.run)] { with_threads(*threads, run); };
}

}  // namespace

std::vector<Command> all_commands() {
  std::vector<Command> commands = {fit_command(),      info_command(),      pdf_command(),
                                   query_command(),    generate_command(),  merge_command(),
                                   plot_command(),     sample_command(),    score_command(),
                                   diff_command(),     watch_command(),     convert_command(),
                                   simulate_command(), completion_command()};
  for (Command& command : commands) add_threads_option(command);
  return commands;
}

}  // namespace densketch::cli
