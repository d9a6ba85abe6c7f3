#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "densketch/finding.h"

namespace densketch {

struct CompareOptions {
  Scrutiny scrutiny = {};
  /// The names of the columns to compare. None means all that both sides have.
  std::vector<std::string> columns = {};
  /// The greatest chance of finding a change between two independent samples of one law.
  double alpha = 0.01;
  /// 0 uses every core.
  int threads = 0;
  /// The most rows of each side to keep in `Comparison::samples`.
  std::size_t keep_rows = 0;
};

struct Comparison {
  /// The columns that both sides have, to which the findings refer, and the names of the rest.
  Schema schema = {};
  std::vector<std::string> unmatched = {};
  std::uint64_t rows_before = 0;
  std::uint64_t rows_after = 0;

  bool changed = false;
  /// A bound on the chance of so strong a difference, of a size that matters, under one law.
  double p_value = 1;
  /// The largest share of the rows that moved: the greatest of `distances` and of the findings.
  double distance = 0;
  /// For each column, the most that the two cdfs differ; for text, the most that a share does.
  std::vector<double> distances = {};
  /// The strongest first. Empty unless `changed`.
  std::vector<Finding> findings = {};
  /// The verdict, in one line.
  std::string text = {};
  /// For pictures: random rows of each side, as a vector for each of the schema's numbers.
  std::array<std::vector<std::vector<double>>, 2> samples = {};
};

}  // namespace densketch
