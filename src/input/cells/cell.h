#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "densketch/notation.h"

namespace densketch::input {

inline constexpr double missing_value = std::numeric_limits<double>::quiet_NaN();

/// What a cell or a column holds. All but the first two are read as numbers.
enum class Kind : std::uint8_t {
  empty,
  text,
  number,
  /// Seconds since 1970, in UTC.
  timestamp,
  date,
  /// Seconds since midnight.
  time_of_day,
  /// See addresses.h.
  address,
};

/// "a number", "an IP address" and so on.
std::string_view describe(Kind kind);

/// The kinds from `number` on are in the order of `Notation`.
inline Kind kind_of(Notation notation) {
  return static_cast<Kind>(static_cast<int>(Kind::number) + static_cast<int>(notation));
}

inline Notation notation_of(Kind kind) {
  return static_cast<Notation>(
      std::max(static_cast<int>(kind) - static_cast<int>(Kind::number), 0));
}

inline bool is_calendar(Kind kind) { return kind == Kind::timestamp || kind == Kind::date; }

/// Whether values of the two kinds may share a column.
inline bool are_comparable(Kind a, Kind b) { return a == b || (is_calendar(a) && is_calendar(b)); }

enum class Convention : std::uint8_t {
  unknown,
  /// 1,234.5 and 12/31/2024.
  american,
  /// 1.234,5 and 31/12/2024.
  european,
};

/// The value of a cell by each convention that can read it.
struct Reading {
  Kind kind = Kind::text;
  std::optional<double> american = {};
  std::optional<double> european = {};

  static Reading certain(Kind kind, double value) { return {kind, value, value}; }
  bool is_ambiguous() const { return american && european && *american != *european; }
};

/// Without padding, and without the quotes that padding hid from the CSV parser.
std::string_view bare(std::string_view cell);

/// Whether a bare cell is one of the usual spellings of a missing value.
bool is_missing(std::string_view cell);

/// A number with a decimal comma, such as 1.234,50, as 1234.50. Its digits stay as they are.
std::string with_decimal_point(std::string_view number);

Reading read_cell(std::string_view cell);

inline bool is_text(std::string_view cell) { return read_cell(cell).kind == Kind::text; }

/// Whether a spreadsheet would run a cell, and not show it. Numbers and marks such as -> are safe.
bool is_formula(std::string_view cell);
/// Without the apostrophe that keeps a spreadsheet from running it, if it has one.
std::string_view unguarded(std::string_view cell);

}  // namespace densketch::input
