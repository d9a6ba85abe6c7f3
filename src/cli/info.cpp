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
          .examples = "  densketch info model.dsk\n  densketch info model.dsk --json",
          .options = {model_argument(settings->model), json_summary_option(settings->json)},
          .run = [settings] { print_summary(load_model(settings->model), settings->json); }};
}

}  // namespace densketch::cli
