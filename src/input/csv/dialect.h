#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "input/csv/rows.h"

namespace densketch::input {

/// The first rows of a text table, split in the way that makes the most sense of them.
struct Excerpt {
  struct Row {
    std::vector<std::string> cells;
    /// Counted from 0: its first line, and the line after its last.
    std::size_t line;
    std::size_t end_line;
  };

  Dialect dialect;
  /// Without blank lines and comments.
  std::vector<Row> rows = {};
  /// The last comment above the rows, without its mark. It may hold the names of the columns.
  std::string last_comment = {};
};

Excerpt excerpt_of(std::string_view head);

}  // namespace densketch::input
