#pragma once

#include <cstddef>
#include <vector>

#include "input/reader.h"

namespace densketch::input {

/// Reads as far as it takes to learn what these columns hold. That is usually one chunk, but a
/// column with no values, or with only such dates as 01/02/2024, is followed to the end.
std::vector<Field> survey_columns(Source& source, Reader& reader,
                                  const std::vector<std::size_t>& positions,
                                  const Request& request);

}  // namespace densketch::input
