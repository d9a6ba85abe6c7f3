#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "densketch/batch.h"

namespace densketch::input {

/// A view of a column of any kind, as exact values. Each batch has a dictionary of its own, so
/// memory does not grow with the number of different values.
struct Categories {
  static constexpr std::uint32_t missing = std::numeric_limits<std::uint32_t>::max();

  /// For each row, `missing` or an index into `texts`.
  std::span<const std::uint32_t> codes;
  /// As the file has them, so they may need `printable`. Some may belong to no row.
  std::span<const std::string> texts;
};

/// Some rows of a table. Its columns, weights and times are contiguous doubles.
struct Rows : Batch {
  /// One for each of `Table::categories`.
  std::vector<Categories> categories = {};
  /// For the copying of a table: by column and row, the IPv6 addresses in full. Any may be empty.
  std::vector<std::span<const std::string>> spellings = {};
  /// A message on the batch that holds a file's first unreadable row, since a feed may never end.
  std::string warning = {};

  std::string_view spelling(std::size_t column, std::size_t row) const {
    if (column >= spellings.size() || spellings[column].empty()) return {};
    return spellings[column][row];
  }
};

}  // namespace densketch::input
