#pragma once

#include <optional>

#include "analysis/change/boxes.h"
#include "analysis/change/explain.h"

// From cells back to the values of a column.

namespace densketch::change {

/// A finding, and how far it is from chance.
struct Clue {
  Finding finding;
  double deviate = 0;
  /// The direction of a smooth score.
  bool rose = false;

  double strength() const { return deviate * deviate; }
};

/// A run of a column's cells: one exact value if that is nearly all that it holds, or else a range
/// with round bounds, which is open at an end with no rows beyond it.
Side side_of(const Case& facts, std::size_t column, Run run);

/// The frequent value of a column whose share changed most surely, if any changed.
std::optional<Clue> likeliest_value(const Case& facts, std::size_t column);

/// The commonest sampled row in a cell of the panel of whole rows. None for any other panel.
std::optional<Clue> repeated_row(const Case& facts, const Panel& panel, std::size_t cell);

}  // namespace densketch::change
