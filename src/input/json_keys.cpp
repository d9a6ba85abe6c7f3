#include "input/json_keys.h"

#include <nlohmann/json.hpp>
#include <utility>

#include "input/text.h"

namespace densketch::input {
namespace {

/// The string that `text` begins with, in its quotes.
std::string_view first_string(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return text.substr(0, end + 1);
}

/// Visits the top-level members of the object that `text` begins with. Returns its size, or 0 if it
/// is never closed.
std::size_t walk_object(std::string_view text, const auto& visit) {
  int depth = 0;
  std::string_view last_string;
  std::string_view key;
  std::size_t value_start = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '{' || letter == '[') ++depth;
    if (letter == '}' || letter == ']') --depth;
    if (!key.empty() && (depth == 0 || (depth == 1 && letter == ','))) {
      visit(std::exchange(key, {}), trimmed(text.substr(value_start, at - value_start)));
    }
    if (depth == 0) return at + 1;
    if (letter == '"') {
      last_string = first_string(text.substr(at));
      at += last_string.size() - 1;
    }
    if (letter == ':' && depth == 1) {
      key = last_string;
      value_start = at + 1;
    }
  }
  return 0;
}

}  // namespace

bool is_one_object(std::string_view line) {
  line = trimmed(line);
  return line.starts_with('{') && walk_object(line, [](auto, auto) {}) == line.size();
}

void for_each_member(std::string_view object,
                     const std::function<void(std::string_view, std::string_view)>& visit) {
  walk_object(trimmed(object), visit);
}

std::string unquoted(std::string_view string) {
  const std::string_view inside = string.substr(1, string.size() - 2);
  if (inside.find('\\') == std::string_view::npos) return std::string(inside);
  const auto json = nlohmann::json::parse(string, nullptr, /*allow_exceptions=*/false);
  return json.is_string() ? json.get<std::string>() : std::string(inside);
}

}  // namespace densketch::input
