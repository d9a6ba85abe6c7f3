#pragma once

#include <span>
#include <vector>

#include "analysis/change/counts.h"
#include "analysis/change/vocabulary.h"

namespace densketch::change {

/// Two sets of counts, and what it takes to speak of them in the user's terms.
struct Case {
  const Layout& layout;
  const Schema& schema;
  const Vocabulary& vocabulary;
  const Counts& after;
  const Counts& before;
  /// Some of the rows of `after`.
  const Rows& sample;
};

/// A few findings that account for the suspects, which come strongest first. One change trips many
/// features, so a column is named once. Exact values are named where they moved as the change did.
std::vector<Finding> explain(const Case& facts, std::span<const Suspect> suspects);

}  // namespace densketch::change
