#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace densketch::report {

using Json = nlohmann::ordered_json;

/// One line of plain ASCII, which no name from a file can make invalid or unsafe for a terminal.
inline std::string to_text(const Json& value) {
  return value.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

}  // namespace densketch::report
