#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "input/reader.h"

namespace densketch::input {

/// How many things could be read, how many could not, and the first of those.
struct Faults {
  std::size_t good = 0;
  std::size_t bad = 0;
  std::optional<Fault> first = {};
};

/// What converting a chunk found wrong.
struct Damage {
  /// Rows with any fault.
  Faults rows = {};
  /// Rows that could not be split into cells.
  Faults shapes = {};
  /// The cells of each column, apart from missing ones.
  std::vector<Faults> columns = {};
};

/// Turns all of the chunk's columns into numbers, with NaN for what is missing. A row with an
/// unreadable cell is dealt with as the request's purpose says.
Damage make_numbers(Chunk& chunk, const std::vector<Field>& fields, const Request& request);

/// Rewrites the numbers of a column that has decimal commas. Throws if it may or may not have.
void use_decimal_points(std::vector<Value>& cells, const Field& field);

}  // namespace densketch::input
