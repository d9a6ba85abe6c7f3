#include "cli/model_file.h"

#include <filesystem>

#include "cli/options.h"
#include "cli/summary.h"
#include "input/text.h"
#include "store/atomic_file.h"

namespace densketch::cli {

Option model_argument(std::string& path) {
  return {.names = "MODEL",
          .value = "",
          .help = "A .dsk file, or FILE:VALUE for one of its groups",
          .set = [&path](const std::string& text) { path = text; },
          .required = true};
}

std::string file_of(const std::string& path) {
  const auto is_file = [](const std::string& name) {
    std::error_code ignored;
    return std::filesystem::exists(name, ignored);
  };
  // A value may have colons of its own, as an IPv6 address does.
  std::size_t colon = is_file(path) ? std::string::npos : path.find(':');
  while (colon != std::string::npos && !is_file(path.substr(0, colon)))
    colon = path.find(':', colon + 1);
  return path.substr(0, colon);
}

Held load_held(const std::string& path) {
  const std::string file = file_of(path);
  if (file == path) return load(path == "-" ? "/dev/stdin" : path);
  const std::string value = path.substr(file.size() + 1);
  const Held held = load(file);
  const Groups* groups = std::get_if<Groups>(&held);
  if (groups == nullptr) throw Error(input::about(file, "has no groups; `fit --by` makes them"));
  std::vector<std::string> values;
  for (const auto& [known, sketch] : sketches_of(*groups)) {
    if (known == value) return *sketch;
    values.push_back(known);
  }
  throw Error(input::about(
      file, "no group " + input::in_quotes(value) + "; " + input::suggestion(value, values)));
}

Sketch load_model(const std::string& path) {
  Held held = load_held(path);
  const Groups* groups = std::get_if<Groups>(&held);
  return groups != nullptr ? groups->merged() : std::get<Sketch>(std::move(held));
}

std::vector<std::pair<std::string, const Sketch*>> sketches_of(const Groups& groups) {
  std::vector<std::pair<std::string, const Sketch*>> all;
  for (const GroupInfo& group : groups.list())
    all.emplace_back(group.value, groups.find(group.value));
  if (groups.other() == nullptr) return all;
  std::string name = "other";
  while (groups.find(name) != nullptr) name += '_';
  all.emplace_back(name, groups.other());
  return all;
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

void ModelOutput::deliver(Held held) const {
  const auto finish = [&](auto& one) {
    if (frozen) one = one.frozen();
    if (path) one.save(*path);
    print_summary(one, json);
  };
  std::visit(finish, held);
}

}  // namespace densketch::cli
