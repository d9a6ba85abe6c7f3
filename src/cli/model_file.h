#pragma once

#include <optional>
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
/// "-" is standard input, and "FILE:VALUE" is one group of a file that holds groups.
Held load_held(const std::string& path);
/// The same, but groups are merged into the sketch of all their rows.
Sketch load_model(const std::string& path);

/// Each group's value and sketch, the commonest first, and last `other` if it has rows.
std::vector<std::pair<std::string, const Sketch*>> sketches_of(const Groups& groups);

/// What becomes of the sketch that a command has built.
struct ModelOutput {
  std::optional<std::string> path;
  bool frozen = false;
  bool json = false;

  /// Fails at once if the file could not be written, and not after all the input has been read.
  Option path_option(bool required);
  Option frozen_option();

  /// Saves the sketch if there is a path, and prints its summary.
  void deliver(Held held) const;
};

}  // namespace densketch::cli
