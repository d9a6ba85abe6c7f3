#pragma once

#include <string>
#include <vector>

#include "input/reader.h"

// Blocks of JSON Lines as columns.

namespace densketch::input {

struct JsonKey {
  std::string name;
  /// Whether true and false stand for 1 and 0. Among numbers they are faults.
  bool holds_truths = false;
};

/// The cells of these keys. The chunk can also keep its rows.
Chunk read_objects(std::string text, const std::vector<JsonKey>& wanted);

/// Two columns of cells: keys as they are written, and values. Each key comes once for each
/// character that a value of it begins with, which is enough to tell what it holds.
Chunk typical_members(std::string text);

/// Kept rows with all their keys: the known ones, and then any others.
WholeTable whole_objects(const std::vector<std::string>& known, const Records& records);

}  // namespace densketch::input
