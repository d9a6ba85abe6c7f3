#include <memory>

#include "cli/command.h"
#include "cli/model_file.h"
#include "cli/summary.h"

namespace densketch::cli {

Command info_command() {
  struct Settings {
    std::string model;
    bool json = false;
  };
  const auto settings = std::make_shared<Settings>();
  return {.name = "info",
          .summary = "Describe a sketch: its rows, and each column's range, mean and gaps",
          .examples = {"densketch info requests.dsk", "densketch info protocols.dsk:6 --json"},
          .options = {model_argument(settings->model), json_summary_option(settings->json)},
          .run = [settings] {
            std::visit([&](const auto& held) { print_summary(held, settings->json); },
                       load_held(settings->model));
          }};
}

}  // namespace densketch::cli
