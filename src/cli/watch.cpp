#include "cli/command.h"
#include "densketch/error.h"

namespace densketch::cli {

Command watch_command() {
  return {.name = "watch", .summary = "Not built yet", .examples = "", .options = {}, .run = [] {
            throw Error("watch is not built yet");
          }};
}

}  // namespace densketch::cli
