#include "cli/command.h"
#include "densketch/error.h"

namespace densketch::cli {

Command plot_command() {
  return {.name = "plot", .summary = "Not built yet", .examples = "", .options = {}, .run = [] {
            throw Error("plot is not built yet");
          }};
}

}  // namespace densketch::cli
