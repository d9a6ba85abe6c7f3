#include "cli/arguments/model_file.h"

#include <filesystem>
#include <fstream>

#include "input/text.h"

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

bool is_dsk_file(const std::string& path) {
  // A pipe cannot be looked into and then read from the start.
  if (path.ends_with(".dsk")) return true;
  if (!std::filesystem::is_regular_file(path)) return false;
  std::string start(4, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == "\211DSK";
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

}  // namespace densketch::cli
