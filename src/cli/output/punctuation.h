#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "input/request.h"

namespace densketch::cli {

inline constexpr std::string_view special_in_any_dialect = ",;|\"\t\r\n";

/// The text that surrounds the values of a row.
struct Punctuation {
  std::string header = {};
  std::vector<std::string> before_cell = {};
  std::string after_row;
  std::string missing;
  bool json = false;

  /// A name as a cell.
  std::string label(const std::string& text) const;
};

Punctuation delimited(std::span<const input::Field> columns, std::string_view delimiter);
Punctuation json_lines(std::span<const input::Field> columns);

}  // namespace densketch::cli
