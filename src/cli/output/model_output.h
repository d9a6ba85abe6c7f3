#pragma once

#include <optional>
#include <string>

#include "cli/command.h"
#include "densketch/groups.h"

namespace densketch::cli {

/// What becomes of the sketch that a command has built.
struct ModelOutput {
  std::optional<std::string> path;
  bool frozen = false;
  bool json = false;

  Option path_option(bool required);
  Option frozen_option();
  Option json_option();

  /// Saves it if there is a path, and prints its summary.
  void deliver(const Sketch& sketch) const;
  /// `whole` is their merged sketch, if the caller has made it already.
  void deliver(const Groups& groups, const std::optional<Sketch>& whole = {}) const;
};

}  // namespace densketch::cli
