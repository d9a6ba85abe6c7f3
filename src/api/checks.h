#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "densketch/error.h"
#include "densketch/options.h"

namespace densketch {

/// `column "price"`, or `column 2` where it has no name.
inline std::string label_of(std::span<const ColumnSpec> columns, std::size_t j) {
  return "column " + (columns[j].name.empty() ? std::to_string(j) : '"' + columns[j].name + '"');
}

inline void check_column(std::size_t column, std::size_t columns) {
  if (column < columns) return;
  throw Error("no column " + std::to_string(column) + "; there are " + std::to_string(columns) +
              ", numbered from 0");
}

inline void check_width(std::string_view subject, std::size_t found, std::size_t wanted) {
  if (found == wanted) return;
  throw Error(std::string(subject) + " " + std::to_string(found) +
              (found == 1 ? " column" : " columns") + ", and the density has " +
              std::to_string(wanted));
}

inline void check_room(std::span<double> out, std::size_t results) {
  if (out.size() == results) return;
  throw Error("the output has room for " + std::to_string(out.size()) + " results, not " +
              std::to_string(results));
}

}  // namespace densketch
