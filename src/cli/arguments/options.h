#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/arguments/columns.h"
#include "cli/arguments/notation.h"
#include "cli/command.h"
#include "densketch/options.h"
#include "input/request.h"

// The options that several commands share, and the parsing of their values.

namespace densketch::cli {

/// A whole number, not negative, such as "250", "1e6" or "5_000_000".
std::optional<std::uint64_t> read_count(std::string_view text);
std::uint64_t parse_count(std::string_view text);
double parse_number(std::string_view text);

Option flag(std::string names, std::string help, bool& target);
/// May be given many times.
Option list(std::string names, std::string value, std::string help,
            std::vector<std::string>& target);
Option inputs_argument(std::vector<std::string>& paths);
/// What messages call the input: its first path, of which `--interface` has none.
inline std::string source_of(std::span<const std::string> paths) {
  return paths.empty() ? "the capture" : paths.front();
}
Option seed_option(std::uint64_t& seed);

/// Adds options that the help lists under a heading of their own.
void add_group(std::vector<Option>& options, const std::string& heading, std::vector<Option> group);
/// Adds the options that say what to read from a table, and how.
std::vector<Option> with_input_options(std::vector<Option> options, input::Request& request);

/// Throws if a file could not be written, so that this is not found out after all the work.
void check_writable(const std::string& path);
/// Throws if writing `output` would destroy one of `inputs`.
void refuse_overwriting(const std::string& output, std::span<const std::string> inputs);

}  // namespace densketch::cli
