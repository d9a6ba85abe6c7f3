#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

// The lines of JSON Lines. Arrow's parser will not do: it fails a whole block over one bad line or
// one value of another type, and its recursion overflows on deep nesting.

namespace densketch::input {

/// Both as they are written, with any quotes.
struct Member {
  std::string_view key;
  std::string_view value;
};

/// If the first line of `text` is one valid object, removes it and gives its top-level members.
/// `text` must end with a line end.
bool take_object(std::string_view& text, std::vector<Member>& members);

/// The text of a JSON string.
std::string unquoted(std::string_view string);

/// Numbers keys in the order in which they are first met.
class KeyIndex {
 public:
  explicit KeyIndex(const std::vector<std::string>& known = {});

  /// `place` is the key's among the members of its line. Most lines repeat the order of the one
  /// before, whose text must therefore still be there.
  std::size_t position_of(std::string_view spelling, std::size_t place) {
    if (place >= last_.size()) last_.resize(place + 1);
    if (last_[place].first != spelling) last_[place] = {spelling, add(unquoted(spelling))};
    return last_[place].second;
  }

  std::size_t add(const std::string& key);
  const std::vector<std::string>& keys() const { return keys_; }

 private:
  std::vector<std::string> keys_;
  std::unordered_map<std::string, std::size_t> positions_;
  std::vector<std::pair<std::string_view, std::size_t>> last_;
};

}  // namespace densketch::input
