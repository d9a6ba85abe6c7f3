#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "densketch/error.h"

namespace densketch {

inline std::size_t index_of_method(std::string_view name, std::span<const std::string_view> names) {
  std::string known;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (name == names[i]) return i;
    known += (i == 0 ? "" : ", ") + std::string(names[i]);
  }
  throw Error("no method \"" + std::string(name) + "\"; the methods are " + known);
}

}  // namespace densketch
