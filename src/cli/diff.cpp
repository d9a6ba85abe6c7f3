#include "cli/command.h"
#include "densketch/error.h"

namespace densketch::cli {

Command diff_command() {
  return {.name = "diff", .summary = "Not built yet", .examples = "", .options = {}, .run = [] {
            throw Error("diff is not built yet");
          }};
}

}  // namespace densketch::cli
