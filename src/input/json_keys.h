#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace densketch::input {

/// Whether a line's brackets make one object. Arrow's parser crashes on a top-level null.
bool is_one_object(std::string_view line);

/// Calls `visit(key, has_number)` for each top-level key of a JSON object, with the key as it is
/// written, in its quotes. Arrow could infer the keys, but at a cost of rows times keys, nested
/// ones included, and by a recursion that deep nesting overflows.
void for_each_key(std::string_view object,
                  const std::function<void(std::string_view, bool)>& visit);

/// The text of a key as `for_each_key` gives it.
std::string unquoted_key(std::string_view key);

}  // namespace densketch::input
