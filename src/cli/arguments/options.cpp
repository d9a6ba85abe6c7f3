#include "cli/arguments/options.h"

#include <fmt/format.h>

#include <cmath>
#include <filesystem>

#include "cli/arguments/capture_options.h"
#include "densketch/error.h"
#include "input/text.h"
#include "store/atomic_file.h"

namespace densketch::cli {
namespace {

using input::Convention;
using input::in_quotes;
using input::parsed;

/// An option with two values to choose from.
template <class Target, class Value>
Option either(std::string name, std::string help, Target& target,
              std::pair<std::string_view, Value> first, std::pair<std::string_view, Value> second) {
  const auto set = [=, &target](const std::string& text) {
    if (text != first.first && text != second.first) {
      throw Error(
          fmt::format("{} is neither {} nor {}", in_quotes(text), first.first, second.first));
    }
    target = text == first.first ? first.second : second.second;
  };
  return {std::move(name), fmt::format("{}|{}", first.first, second.first), std::move(help), set};
}

}  // namespace

std::optional<std::uint64_t> read_count(std::string_view text) {
  std::string digits(text);
  std::erase(digits, '_');
  if (const auto count = parsed<std::uint64_t>(digits)) return count;
  const double value = parsed<double>(digits).value_or(-1);
  if (value < 0 || value >= 0x1p64 || value != std::floor(value)) return std::nullopt;
  return static_cast<std::uint64_t>(value);
}

std::uint64_t parse_count(std::string_view text) {
  if (const auto count = read_count(text)) return *count;
  throw Error(in_quotes(text) + " is not a whole number from 0 up");
}

double parse_number(std::string_view text) { return parse_value(text, Notation::number); }

Option flag(std::string names, std::string help, bool& target) {
  return {std::move(names), "", std::move(help), [&target](const std::string&) { target = true; }};
}

Option list(std::string names, std::string value, std::string help,
            std::vector<std::string>& target) {
  return {.names = std::move(names),
          .value = std::move(value),
          .help = std::move(help),
          .set = [&target](const std::string& text) { target.push_back(text); },
          .repeats = true};
}

Option inputs_argument(std::vector<std::string>& paths) {
  Option option =
      list("INPUT", "", "Tables or captures, matched by column name; - is standard input", paths);
  option.required = true;
  return option;
}

Option seed_option(std::uint64_t& seed) {
  return {"--seed", "N", "The seed of every random choice (default: 0)",
          [&seed](const std::string& text) { seed = parse_count(text); }};
}

void add_group(std::vector<Option>& options, const std::string& heading,
               std::vector<Option> group) {
  for (Option& option : group) options.emplace_back(std::move(option)).group = heading;
}

std::vector<Option> with_input_options(std::vector<Option> options, input::Request& request) {
  using Choice = std::pair<std::string_view, Convention>;
  using Answer = std::pair<std::string_view, bool>;
  options.push_back(list("-c,--columns", "A,B",
                         "The numeric columns to use, by name or by position from 1",
                         request.columns));
  add_group(options, "READING TABLES",
            {list("--missing", "VALUE", "Another spelling of a missing value, such as -200",
                  request.missing),
             flag("--strict", "Stop at an unreadable row instead of skipping it", request.strict),
             either("--header", "Whether a row names the columns (default: detected)",
                    request.header, Answer{"yes", true}, Answer{"no", false}),
             either("--decimal", "The decimal mark (default: detected)", request.decimals,
                    Choice{"point", Convention::american}, Choice{"comma", Convention::european}),
             either("--dates", "How to read 01/02/2024 (default: detected)", request.dates,
                    Choice{"day-first", Convention::european},
                    Choice{"month-first", Convention::american})});
  add_capture_options(options, request);
  return options;
}

void check_writable(const std::string& path) {
  // Opening and closing a named pipe would end its reader.
  if (path != "-" && !std::filesystem::is_fifo(path)) const AtomicFile trial(path);
}

void refuse_overwriting(const std::string& output, std::span<const std::string> inputs) {
  for (const std::string& input : inputs) {
    std::error_code absent;
    if (std::filesystem::is_regular_file(output, absent) &&
        std::filesystem::equivalent(output, input == "-" ? "/dev/stdin" : input, absent)) {
      throw Error(output + ": is also an input; write to another file");
    }
  }
}

}  // namespace densketch::cli
