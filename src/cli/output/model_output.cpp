#include "cli/output/model_output.h"

#include "cli/arguments/options.h"
#include "cli/output/summary.h"

namespace densketch::cli {

Option ModelOutput::path_option(bool required) {
  const auto set = [this](const std::string& text) {
    if (text == "-" || text.empty()) throw Error("a sketch needs a file, such as model.dsk");
    check_writable(text);
    path = text;
  };
  return {"-o,--output", "MODEL.dsk", "Save the sketch", set, required};
}

Option ModelOutput::frozen_option() {
  return flag("--frozen", "Keep only the density: no real rows, and no later merging", frozen);
}

Option ModelOutput::json_option() { return flag("--json", "Print the summary as JSON", json); }

void ModelOutput::deliver(const Sketch& sketch) const {
  const auto finish = [&](const Sketch& kept) {
    if (path) kept.save(*path);
    print_summary(kept, json);
  };
  frozen ? finish(sketch.frozen()) : finish(sketch);
}

void ModelOutput::deliver(const Groups& groups, const std::optional<Sketch>& whole) const {
  const auto finish = [&](const Groups& kept) {
    if (path) kept.save(*path);
    whole && !frozen ? print_summary(kept, *whole, json) : print_summary(kept, kept.merged(), json);
  };
  frozen ? finish(groups.frozen()) : finish(groups);
}

}  // namespace densketch::cli
