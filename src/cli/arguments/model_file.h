#pragma once

#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "cli/command.h"
#include "densketch/groups.h"

namespace densketch::cli {

using Held = std::variant<Sketch, Groups>;

Option model_argument(std::string& path);

/// The file that a path names: all of it, or what comes before a group's value.
std::string file_of(const std::string& path);
/// Whether a file holds a sketch or a saved watch, and not a table.
bool is_dsk_file(const std::string& path);
/// "-" is standard input, and "FILE:VALUE" is one group of a file that holds groups.
Held load_held(const std::string& path);
/// The same, but groups are merged into the sketch of all their rows.
Sketch load_model(const std::string& path);

/// Each group's value and sketch, the commonest first, and last `other` if it has rows.
std::vector<std::pair<std::string, const Sketch*>> sketches_of(const Groups& groups);

}  // namespace densketch::cli
