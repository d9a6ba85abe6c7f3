#pragma once

#include <optional>
#include <string_view>

#include "input/csv/rows.h"
#include "input/reader.h"

namespace densketch::input {

struct CsvLayout {
  Dialect dialect;
  Layout layout;
};

/// Whether the first lines of a feed reach past its titles and names.
bool shows_layout(std::string_view head);

/// Finds the delimiter, the header and the first row in the head of a text table. `has_header` is
/// the user's word on it, if any.
CsvLayout find_csv_layout(std::string_view head, std::optional<bool> has_header);

}  // namespace densketch::input
