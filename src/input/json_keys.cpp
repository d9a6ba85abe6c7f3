#include "input/json_keys.h"

#include <nlohmann/json.hpp>

#include "input/cell.h"
#include "input/text.h"

namespace densketch::input {
namespace {

/// The string that `text` begins with, in its quotes.
std::string_view first_string(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return text.substr(0, end + 1);
}

/// Visits the top-level keys of the object that `text` begins with. Returns its size, or 0 if it
/// is never closed.
std::size_t walk_object(std::string_view text, const auto& visit) {
  int depth = 0;
  std::string_view last_string;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '{' || letter == '[') ++depth;
    if (letter == '}' || letter == ']') --depth;
    if (depth == 0) return at + 1;
    if (letter == '"') {
      last_string = first_string(text.substr(at));
      at += last_string.size() - 1;
    }
    if (letter == ':' && depth == 1 && !last_string.empty()) {
      visit(last_string, text.substr(at + 1));
    }
  }
  return 0;
}

}  // namespace

bool is_one_object(std::string_view line) {
  line = trimmed(line);
  return line.starts_with('{') && walk_object(line, [](auto, auto) {}) == line.size();
}

void for_each_key(std::string_view object,
                  const std::function<void(std::string_view, bool)>& visit) {
  walk_object(trimmed(object), [&](std::string_view key, std::string_view rest) {
    visit(key, trimmed(rest).substr(0, 1).find_first_of("-0123456789") == 0);
  });
}

std::string unquoted_key(std::string_view key) {
  const auto parsed = nlohmann::json::parse(key, nullptr, /*allow_exceptions=*/false);
  return parsed.is_string() ? parsed.get<std::string>() : std::string(bare(key));
}

}  // namespace densketch::input
