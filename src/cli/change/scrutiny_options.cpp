#include "cli/change/scrutiny_options.h"

#include "cli/arguments/options.h"

namespace densketch::cli {

Scrutiny ScrutinyOptions::over(Scrutiny defaults) const {
  return {min_effect.value_or(defaults.min_effect), max_pairs.value_or(defaults.max_pairs)};
}

std::vector<Option> ScrutinyOptions::with(std::vector<Option> options, input::Request& request) {
  options.insert(options.end(),
                 {{"--min-effect", "SD",
                   "The smallest change that matters, in standard deviations (default: 0.02)",
                   [this](const std::string& text) { min_effect = parse_number(text); }},
                  {"--pairs", "N", "The most pairs of columns to look at (default: 64)",
                   [this](const std::string& text) { max_pairs = parse_count(text); }},
                  list("--text", "COL", "A column whose exact values count, and not their order",
                       request.categories)});
  return with_input_options(std::move(options), request);
}

}  // namespace densketch::cli
