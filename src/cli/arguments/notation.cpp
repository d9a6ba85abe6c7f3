#include "cli/arguments/notation.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "cli/arguments/options.h"
#include "densketch/error.h"
#include "input/cells/addresses.h"
#include "input/cells/cell.h"
#include "input/text.h"

namespace densketch::cli {
namespace {

using input::in_quotes;

struct Example {
  std::string_view low;
  std::string_view high;
};

/// For messages, in the order of `Notation`.
constexpr std::array<Example, 5> examples = {{{"0", "1.5"},
                                              {"2024-01-31T13:05", "2024-02-01"},
                                              {"2024-01-31", "2024-12-31"},
                                              {"09:00", "17:30"},
                                              {"10.0.0.1", "10.0.0.99"}}};

const Example& example_of(Notation notation) {
  return examples.at(static_cast<std::size_t>(notation));
}

std::optional<double> read_value(std::string_view text, Notation notation, bool allow_numbers) {
  text = input::trimmed(text);
  if (const auto number = input::parsed<double>(text)) {
    return allow_numbers && !std::isnan(*number) ? number : std::nullopt;
  }
  if (notation == Notation::number) return std::nullopt;
  const input::Reading reading = input::read_cell(text);
  if (!input::are_comparable(reading.kind, input::kind_of(notation))) return std::nullopt;
  if (reading.is_ambiguous()) {
    throw Error(in_quotes(text) + " can be read two ways; put the year first, as in 2024-01-31");
  }
  return reading.american ? reading.american : reading.european;
}

/// Times and addresses have colons of their own, so each place of the mark is tried.
std::vector<Interval> read_intervals(std::string_view text, std::string_view mark,
                                     Notation notation, bool allow_numbers) {
  const auto side = [&](std::string_view part, double open) {
    return input::trimmed(part).empty() ? open : read_value(part, notation, allow_numbers);
  };
  std::vector<Interval> readings;
  for (auto at = text.find(mark); at != std::string_view::npos; at = text.find(mark, at + 1)) {
    const auto low = side(text.substr(0, at), Interval().low);
    const auto high = side(text.substr(at + mark.size()), Interval().high);
    if (low && high) readings.push_back({*low, *high});
  }
  return readings;
}

}  // namespace

double parse_value(std::string_view text, Notation notation) {
  if (const auto value = read_value(text, notation, /*allow_numbers=*/true)) return *value;
  const Example& example = example_of(notation);
  throw Error(
      fmt::format("{} is not {}{}", in_quotes(text), input::describe(input::kind_of(notation)),
                  notation == Notation::number ? "" : ", such as " + std::string(example.low)));
}

Interval parse_interval(std::string_view text, Notation notation) {
  if (notation == Notation::address) {
    if (const auto network = input::read_network(input::trimmed(text))) return *network;
  }
  const std::string_view mark = text.find("..") == std::string_view::npos ? ":" : "..";
  std::vector<Interval> readings = read_intervals(text, mark, notation, /*allow_numbers=*/false);
  // 10:30 is one time of day, and not twenty seconds.
  if (readings.empty() && (notation != Notation::time_of_day || mark != ":")) {
    readings = read_intervals(text, mark, notation, /*allow_numbers=*/true);
  }
  if (readings.size() != 1) {
    const Example& example = example_of(notation);
    throw Error(fmt::format("{0} is not LOW{1}HIGH, such as {2}{1}{3} or {2}{1}", in_quotes(text),
                            notation == Notation::number ? ":" : "..", example.low, example.high));
  }
  if (readings.front().low >= readings.front().high) {
    throw Error(in_quotes(text) + " does not run from low to high");
  }
  return readings.front();
}

Stretch parse_stretch(std::string_view text) {
  if (const auto seconds = read_duration(text)) return {*seconds, true};
  const std::uint64_t rows = read_count(text).value_or(0);
  if (rows > 0) return {static_cast<double>(rows), false};
  throw Error(in_quotes(text) +
              " is neither a count of rows, such as 5000, nor a duration, such as 30s, 5m or 2d");
}

}  // namespace densketch::cli
