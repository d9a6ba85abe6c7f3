#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace densketch::input {

/// Without the spaces and tabs at either end.
std::string_view trimmed(std::string_view text);
std::string lowercase(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

/// The number that all of `text` spells, as a program would write it.
template <class Number>
std::optional<Number> parsed(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

/// Unlike `std::count`, it counts in 32 bits, which doubles what a vector holds.
inline std::uint32_t count_of(char wanted, std::string_view text) {
  std::uint32_t count = 0;
  for (const char letter : text) count += letter == wanted ? 1 : 0;
  return count;
}

/// In quotes, with any within it doubled, as in CSV.
std::string quoted_cell(std::string_view text);

/// Removes the first line from `text`, and returns it without its LF, CRLF or CR.
std::string_view take_line(std::string_view& text);
std::size_t count_line_ends(std::string_view text);

/// With control characters and invalid UTF-8 spelled out as escapes, so that text from a file
/// cannot steer a terminal. Tabs and line ends are spelled out too, unless they are to be kept.
std::string printable(std::string_view text, bool keep_line_ends = false);

// Parts of messages.

/// `flows.csv: message`.
std::string about(const std::string& path, std::string_view message);
/// Printable, in quotes, and cut short if it is long.
std::string in_quotes(std::string_view text);
/// `"a", "b" and 12 more`.
std::string listed(std::span<const std::string> names);
/// `1 row`, `12,000 rows`.
std::string counted(std::uint64_t count, std::string_view noun);
/// `did you mean "bytes"?` if a known name is close, or else `the choices are "a", "b"`.
std::string suggestion(std::string_view name, std::span<const std::string> known);

/// Where `name` stands in `known`: its exact match if there is one, or else every match that
/// differs in case or padding alone.
std::vector<std::size_t> find_name(std::string_view name, std::span<const std::string> known);

/// The names in lists such as "a,b". A list that is itself a known name is not split.
std::vector<std::string> names_in(std::span<const std::string> lists,
                                  std::span<const std::string> known);

}  // namespace densketch::input
