#include "cli/console.h"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "densketch/error.h"
#include "input/text.h"

namespace densketch::cli {

void print(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() &&
      std::fflush(stdout) == 0) {
    return;
  }
  if (errno == EPIPE) std::_Exit(EXIT_SUCCESS);
  throw Error("standard output: cannot write: " + std::generic_category().message(errno));
}

void tell(std::string_view message) {
  std::fputs(("densketch: " + input::printable(message) + "\n").c_str(), stderr);
}

void tell_each(std::span<const std::string> messages) {
  for (const std::string& message : messages) tell(message);
}

const std::atomic<bool>* stop_on_signals() {
  static std::atomic<bool> is_stopped = false;
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { is_stopped = true; };
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  for (const int signal : {SIGINT, SIGTERM}) ::sigaction(signal, &action, nullptr);
  return &is_stopped;
}

}  // namespace densketch::cli
