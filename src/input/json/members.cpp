#include "input/json/members.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "input/text.h"

namespace densketch::input {
namespace {

constexpr std::string_view escapes = R"("\/bfnrtu)";
/// Python writes the last three.
constexpr std::array<std::string_view, 6> literals = {"null", "true",     "false",
                                                      "NaN",  "Infinity", "-Infinity"};

/// Each `take` passes over what it names, or returns false. None passes a line end, so none
/// needs to look for the end of the text.
class Grammar {
 public:
  explicit Grammar(std::string_view text) : at_(text.begin()), end_(text.end()) {}

  bool take_line(std::vector<Member>& members) {
    if (!take('{')) return false;
    if (!take('}')) {
      do {
        Member& member = members.emplace_back();
        if (!take_key(member.key)) return false;
        const char* const start = past_blanks();
        if (!(*at_ == '{' || *at_ == '[' ? take_nested() : take_scalar())) return false;
        member.value = {start, at_};
      } while (take(','));
      if (!take('}')) return false;
    }
    past_blanks();
    return *at_ == '\n' || *at_ == '\r';
  }

  std::string_view rest() const { return {at_, end_}; }

 private:
  const char* past_blanks() {
    while (*at_ == ' ' || *at_ == '\t') ++at_;
    return at_;
  }

  bool take(char mark) {
    if (*at_ != mark && *past_blanks() != mark) return false;
    ++at_;
    return true;
  }

  bool take_key(std::string_view& key) {
    const char* const start = past_blanks();
    if (*at_ != '"' || !take_string()) return false;
    key = {start, at_};
    return take(':');
  }

  bool take_string() {
    const char* at = at_ + 1;
    for (; *at != '"'; ++at) {
      if (*at == '\n' || *at == '\r') return false;
      if (*at != '\\') continue;
      if (escapes.find(*++at) == std::string_view::npos) return false;
    }
    at_ = at + 1;
    return true;
  }

  bool take_digits() {
    const char* at = at_;
    while (*at >= '0' && *at <= '9') ++at;
    return std::exchange(at_, at) != at;
  }

  bool take_scalar() {
    if (*at_ == '"') return take_string();
    const char* const start = at_;
    if (*at_ == '-') ++at_;
    if (!take_digits()) return take_literal({start, end_});
    if (*at_ == '.') {
      ++at_;
      if (!take_digits()) return false;
    }
    if (*at_ != 'e' && *at_ != 'E') return true;
    at_ += at_[1] == '+' || at_[1] == '-' ? 2 : 1;
    return take_digits();
  }

  bool take_literal(std::string_view text) {
    const auto* word =
        std::ranges::find_if(literals, [&](std::string_view one) { return text.starts_with(one); });
    if (word != literals.end()) at_ = text.begin() + word->size();
    return word != literals.end();
  }

  bool take_nested() {
    std::string closers;
    std::string_view key;
    do {
      if (closers.ends_with('}') && !take_key(key)) return false;
      if (const bool is_object = take('{'); is_object || take('[')) {
        closers += is_object ? '}' : ']';
        if (*past_blanks() != closers.back()) continue;
      } else if (!take_scalar()) {
        return false;
      }
      while (!closers.empty() && take(closers.back())) closers.pop_back();
      if (!closers.empty() && !take(',')) return false;
    } while (!closers.empty());
    return true;
  }

  const char* at_;
  const char* end_;
};

}  // namespace

bool take_object(std::string_view& text, std::vector<Member>& members) {
  members.clear();
  Grammar grammar(text);
  if (!grammar.take_line(members)) return false;
  text = grammar.rest();
  take_line(text);
  return true;
}

std::string unquoted(std::string_view string) {
  const std::string_view inside = string.substr(1, string.size() - 2);
  if (inside.find('\\') == std::string_view::npos) return std::string(inside);
  const auto json = nlohmann::json::parse(string, nullptr, /*allow_exceptions=*/false);
  return json.is_string() ? json.get<std::string>() : std::string(inside);
}

KeyIndex::KeyIndex(const std::vector<std::string>& known) {
  for (const std::string& key : known) add(key);
}

std::size_t KeyIndex::add(const std::string& key) {
  const auto [entry, is_new] = positions_.try_emplace(key, keys_.size());
  if (is_new) keys_.push_back(key);
  return entry->second;
}

}  // namespace densketch::input
