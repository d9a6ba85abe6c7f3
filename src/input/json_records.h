#pragma once

#include <string>
#include <vector>

#include "input/reader.h"

namespace densketch::input {

/// Reads kept lines of JSON. `keys` are the file's known columns; any others come after them.
Unpacker json_unpacker(const std::vector<std::string>& keys);

}  // namespace densketch::input
