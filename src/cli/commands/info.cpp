#include <memory>

#include "cli/arguments/model_file.h"
#include "cli/command.h"
#include "cli/output/model_output.h"

namespace densketch::cli {

Command info_command() {
  struct Settings {
    std::string model;
    ModelOutput output;
  };
  const auto settings = std::make_shared<Settings>();
  return {.name = "info",
          .summary = "Describe a sketch: its rows, and each column's range, mean and gaps",
          .examples = {"densketch info requests.dsk", "densketch info protocols.dsk:6 --json"},
          .options = {model_argument(settings->model), settings->output.json_option()},
          .run = [settings] {
            std::visit([&](const auto& held) { settings->output.deliver(held); },
                       load_held(settings->model));
          }};
}

}  // namespace densketch::cli
