#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace densketch::input {

/// Whether a line's brackets make one object. Arrow's parser crashes on a top-level null.
bool is_one_object(std::string_view line);

/// Calls `visit(key, value)` for each top-level member of a JSON object, with both as they are
/// written. Arrow could infer the keys, but at a cost of rows times keys, nested ones included, and
/// by a recursion that deep nesting overflows.
void for_each_member(std::string_view object,
                     const std::function<void(std::string_view, std::string_view)>& visit);

/// The text of a JSON string.
std::string unquoted(std::string_view string);

}  // namespace densketch::input
