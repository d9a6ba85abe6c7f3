#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "densketch/options.h"

// What `compare` and `ChangeDetector` have in common: their input, and their account of a change.

namespace densketch {

/// The columns of a table. They are numbered from 0, with those of text after those of numbers.
struct Schema {
  std::vector<ColumnSpec> numbers = {};
  std::vector<std::string> texts = {};

  std::size_t size() const { return numbers.size() + texts.size(); }
  bool is_text(std::size_t column) const { return column >= numbers.size(); }
  const std::string& name(std::size_t column) const {
    return is_text(column) ? texts[column - numbers.size()] : numbers[column].name;
  }
};

/// A view of a column of text, beside a `Batch` of numbers. Each batch has its own dictionary.
struct TextColumn {
  static constexpr std::uint32_t missing = std::numeric_limits<std::uint32_t>::max();

  /// For each row, `missing` or an index into the dictionary.
  std::span<const std::uint32_t> codes;
  std::span<const std::string> dictionary;
};

/// How closely to look.
struct Scrutiny {
  /// The smallest change that matters, in standard deviations: of a column, or of whether a row is
  /// in a box. A box must also gain or lose a twentieth of this as a share of the rows.
  double min_effect = 0.02;
  /// The most pairs of columns. Where there are more, the most dependent are chosen.
  std::size_t max_pairs = 64;
};

/// What gave a change away.
enum class Cause : std::uint8_t {
  /// The share of the rows in a range of one or two columns.
  box,
  /// The share of one exact value.
  value,
  location,
  spread,
  tails,
  dependence,
  missing,
  rate,
};

std::string_view name_of(Cause cause);

/// One side of a box.
struct Side {
  std::size_t column = 0;
  /// Includes `low` and not `high`, unless the two are one exact value. The whole line for text.
  Interval range = {};
  /// The exact value as people write it, if the side is one. For text, none means the rare values.
  std::optional<std::string> value = {};
};

/// One way in which the rows changed.
struct Finding {
  Cause cause = Cause::box;
  std::vector<std::size_t> columns = {};
  /// Where the rows moved most. Empty for missing values and the rate.
  std::vector<Side> box = {};
  /// The share of the rows that are in the box or missing, or else the rows a second.
  double before = 0;
  double after = 0;
  /// Such as "dst_port = 22 and bytes < 80: 0.1% -> 6.2% of rows". Names and values are as given.
  std::string text = {};
};

/// Each column that the findings name, once and in order of appearance.
std::vector<std::size_t> columns_of(std::span<const Finding> findings);

}  // namespace densketch
