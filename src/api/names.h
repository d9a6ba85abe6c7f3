#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "densketch/error.h"

namespace densketch {

/// `kind` is what the names name, such as "method".
inline std::size_t index_of(const std::string& kind, std::string_view name,
                            std::span<const std::string_view> names) {
  std::string known;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (name == names[i]) return i;
    known += (i == 0 ? "" : ", ") + std::string(names[i]);
  }
  throw Error("no " + kind + " \"" + std::string(name) + "\"; the " + kind + "s are " + known);
}

}  // namespace densketch
