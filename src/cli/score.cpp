#include "cli/command.h"
#include "densketch/error.h"

namespace densketch::cli {

Command score_command() {
  return {.name = "score", .summary = "Not built yet", .examples = "", .options = {}, .run = [] {
            throw Error("score is not built yet");
          }};
}

}  // namespace densketch::cli
