#include "cli/model_file.h"

#include <filesystem>

#include "cli/options.h"
#include "cli/summary.h"
#include "store/atomic_file.h"

namespace densketch::cli {

Option model_argument(std::string& path) {
  return {.names = "MODEL",
          .value = "",
          .help = "A .dsk file",
          .set = [&path](const std::string& text) { path = text; },
          .required = true};
}

Sketch load_model(const std::string& path) {
  return Sketch::load(path == "-" ? "/dev/stdin" : path);
}

Option ModelOutput::path_option(bool required) {
  const auto set = [this](const std::string& text) {
    if (text == "-" || text.empty()) throw Error("a sketch needs a file, such as model.dsk");
    // Opening and closing a named pipe would end its reader.
    if (!std::filesystem::is_fifo(text)) const AtomicFile trial(text);
    path = text;
  };
  return {"-o,--output", "MODEL.dsk", "Save the sketch", set, required};
}

Option ModelOutput::frozen_option() {
  return flag("--frozen", "Keep only the density: no real rows, and no later merging", frozen);
}

void ModelOutput::deliver(Sketch sketch) const {
  if (frozen) sketch = sketch.frozen();
  if (path) sketch.save(*path);
  print_summary(sketch, json);
}

}  // namespace densketch::cli
