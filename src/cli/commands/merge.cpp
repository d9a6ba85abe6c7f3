#include <memory>

#include "cli/arguments/model_file.h"
#include "cli/arguments/options.h"
#include "cli/command.h"
#include "cli/output/model_output.h"

namespace densketch::cli {
namespace {

struct MergeSettings {
  std::vector<std::string> models;
  ModelOutput output;
};

void merge(const MergeSettings& settings) {
  const std::string& first = settings.models.front();
  Held merged = load_held(first);
  const Sketch* sketch = std::get_if<Sketch>(&merged);
  if (settings.models.size() > 1 && sketch != nullptr && sketch->quick_info().frozen) {
    throw Error(first + ": a frozen sketch cannot be merged");
  }
  for (const std::string& path : std::span(settings.models).subspan(1)) {
    const Held next = load_held(path);
    try {
      if (next.index() != merged.index()) throw Error("groups merge only with groups");
      std::visit([&]<class Kind>(Kind& ours) { ours.merge(std::get<Kind>(next)); }, merged);
    } catch (const Error& error) {
      throw Error(path + ": " + error.what());
    }
  }
  std::visit([&](const auto& held) { settings.output.deliver(held); }, merged);
}

}  // namespace

Command merge_command() {
  const auto settings = std::make_shared<MergeSettings>();
  Option models = list("MODEL", "", ".dsk files with the same columns", settings->models);
  models.required = true;
  return {.name = "merge",
          .summary = "Combine sketches into the sketch of all their rows",
          .examples = {"densketch merge requests.dsk later.dsk -o both.dsk",
                       "densketch merge both.dsk --frozen -o shareable.dsk"},
          .options = {models, settings->output.path_option(/*required=*/true),
                      settings->output.frozen_option(), settings->output.json_option()},
          .run = [settings] { merge(*settings); }};
}

}  // namespace densketch::cli
