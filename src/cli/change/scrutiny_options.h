#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "cli/command.h"
#include "densketch/finding.h"
#include "input/request.h"

namespace densketch::cli {

/// The options that `diff` and `watch` share. Those that are not given stay unset.
struct ScrutinyOptions {
  std::optional<double> min_effect;
  std::optional<std::size_t> max_pairs;

  Scrutiny over(Scrutiny defaults) const;
  std::vector<Option> with(std::vector<Option> options, input::Request& request);
};

}  // namespace densketch::cli
