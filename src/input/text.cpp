#include "input/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace densketch::input {
namespace {

constexpr std::size_t longest_quote = 60;
constexpr std::size_t longest_list = 12;

/// Levenshtein's distance.
std::size_t edits_between(std::string_view from, std::string_view to) {
  std::vector<std::size_t> edits(to.size() + 1);
  std::iota(edits.begin(), edits.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = edits[0]++;
    for (std::size_t i = 1; i <= to.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(edits[i], std::min({replaced, edits[i] + 1, edits[i - 1] + 1}));
    }
  }
  return edits.back();
}

std::string loosely(std::string_view name) { return lowercase(printable(trimmed(name))); }

}  // namespace

std::string_view trimmed(std::string_view text) {
  const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start <= text.size(); start += parts.back().size() + 1) {
    parts.push_back(text.substr(start, text.find(separator, start) - start));
  }
  return parts;
}

std::string quoted_cell(std::string_view text) {
  std::string cell = "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

std::string_view take_line(std::string_view& text) {
  const auto end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
  const std::string_view line(text.begin(), end);
  text.remove_prefix(line.size());
  if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  return line;
}

std::size_t count_line_ends(std::string_view text) {
  std::size_t ends = count_of('\n', text);
  for (auto at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at + 1)) {
    if (!text.substr(at).starts_with("\r\n")) ++ends;
  }
  return ends;
}

std::string printable(std::string_view text, bool keep_line_ends) {
  // fmt writes a string literal. Its quotes, and its escapes of harmless characters, are undone.
  const std::string literal = fmt::format("{:?}", text);
  const std::string_view escapes = keep_line_ends ? "\"\\tnr" : "\"\\";
  constexpr std::string_view meanings = "\"\\\t\n\r";
  std::string shown;
  for (std::size_t i = 1; i + 1 < literal.size(); ++i) {
    const std::size_t escape = literal[i] == '\\' ? escapes.find(literal[i + 1]) : escapes.size();
    const bool undone = escape < escapes.size();
    shown += undone ? meanings[escape] : literal[i];
    if (undone) ++i;
  }
  return shown;
}

std::string about(const std::string& path, std::string_view message) {
  return fmt::format("{}: {}", path == "-" ? "standard input" : path, message);
}

std::string in_quotes(std::string_view text) {
  return fmt::format("\"{}{}\"", printable(text.substr(0, longest_quote)),
                     text.size() > longest_quote ? "..." : "");
}

std::string listed(std::span<const std::string> names) {
  std::string list;
  for (const std::string& name : names.first(std::min(names.size(), longest_list))) {
    list += (list.empty() ? "" : ", ") + in_quotes(name);
  }
  if (names.size() > longest_list) list += fmt::format(" and {} more", names.size() - longest_list);
  return list;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

std::string suggestion(std::string_view name, std::span<const std::string> known) {
  const std::string wanted = loosely(name.substr(0, longest_quote));
  const auto distance = [&](std::string_view other) {
    return edits_between(wanted, loosely(other.substr(0, longest_quote)));
  };
  const auto closest = std::ranges::min_element(known, {}, distance);
  // Two edits cover a swapped pair of letters; in a very short name they would match anything.
  if (closest != known.end() && distance(*closest) <= std::min<std::size_t>(2, wanted.size() / 2)) {
    return fmt::format("did you mean {}?", in_quotes(*closest));
  }
  return "the choices are " + listed(known);
}

std::vector<std::size_t> find_name(std::string_view name, std::span<const std::string> known) {
  if (const auto exact = std::ranges::find(known, name); exact != known.end()) {
    return {static_cast<std::size_t>(exact - known.begin())};
  }
  const std::string wanted = loosely(name);
  std::vector<std::size_t> matches;
  for (std::size_t i = 0; i < known.size(); ++i) {
    if (loosely(known[i]) == wanted) matches.push_back(i);
  }
  return matches;
}

std::vector<std::string> names_in(std::span<const std::string> lists,
                                  std::span<const std::string> known) {
  std::vector<std::string> names;
  for (const std::string& list : lists) {
    if (!find_name(list, known).empty()) {
      names.push_back(list);
      continue;
    }
    for (const std::string_view name : split(list, ',')) names.emplace_back(trimmed(name));
  }
  return names;
}

}  // namespace densketch::input
