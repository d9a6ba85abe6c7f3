#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "densketch/sketch.h"

namespace densketch::cli {

/// The part of a density that a command is about: some of its columns, given others.
struct Scope {
  std::vector<std::string> columns;
  std::vector<std::string> given;

  Option columns_option();
  Option given_option();

  Density narrowed(const Density& whole) const;
  /// Of some conditions, among the rows that meet those that are given.
  double probability(const std::string& text, const Density& whole) const;

 private:
  std::vector<Condition> conditions(const Density& whole) const;
};

/// With a stand-in for each name that is absent, so that a column keeps it when others are dropped.
Density named_density(const Sketch& sketch);

}  // namespace densketch::cli
