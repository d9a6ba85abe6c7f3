#pragma once

#include <array>
#include <optional>
#include <string>

#include "cli/change/scrutiny_options.h"
#include "densketch/compare.h"

namespace densketch::cli {

struct DiffSettings {
  /// Before, and after.
  std::array<std::string, 2> paths;
  input::Request request;
  ScrutinyOptions scrutiny;
  double alpha = CompareOptions().alpha;
  std::uint64_t seed = 0;
};

struct Diff {
  Comparison comparison;
  bool has_names = true;
  /// Each side that is a sketch.
  std::array<std::optional<Sketch>, 2> sketches = {};
};

/// Reads the two sides, each a table or a sketch, and compares them.
Diff diff_of(const DiffSettings& settings, std::size_t keep_rows);

}  // namespace densketch::cli
