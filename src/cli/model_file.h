#pragma once

#include <optional>
#include <string>

#include "cli/command.h"
#include "densketch/sketch.h"

namespace densketch::cli {

Option model_argument(std::string& path);

/// "-" is standard input.
Sketch load_model(const std::string& path);

/// What becomes of the sketch that a command has built.
struct ModelOutput {
  std::optional<std::string> path;
  bool frozen = false;
  bool json = false;

  /// Fails at once if the file could not be written, and not after all the input has been read.
  Option path_option(bool required);
  Option frozen_option();

  /// Saves the sketch if there is a path, and prints its summary.
  void deliver(Sketch sketch) const;
};

}  // namespace densketch::cli
