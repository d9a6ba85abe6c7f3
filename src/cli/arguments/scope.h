#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "densketch/sketch.h"

namespace densketch::cli {

struct ScopeOptions {
  std::vector<std::string> columns;
  std::vector<std::string> given;

  Option columns_option();
  Option given_option();
};

/// The part of a density that a command is about: some of its columns, given others.
class Scope {
 public:
  Scope(const Sketch& sketch, const ScopeOptions& options);

  Density density();
  /// Of some conditions, among the rows that meet those that are given.
  double probability(const std::string& text);

 private:
  /// The columns that are not given. It is slow to build, and some questions need none.
  const Density& rest();
  bool is_given(std::size_t column) const;
  std::size_t place_in_rest(std::size_t column) const;

  const ScopeOptions& options_;
  std::vector<std::string> names_;
  /// Every column has a name, so that it keeps it when others are dropped.
  Density whole_;
  std::vector<Condition> given_;
  std::optional<Density> rest_;
};

}  // namespace densketch::cli
