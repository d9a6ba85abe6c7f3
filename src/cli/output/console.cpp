#include "cli/output/console.h"

#include <cerrno>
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

}  // namespace densketch::cli
