#pragma once

#include <cstddef>
#include <vector>

#include "densketch/options.h"

// What a density is asked, and what it answers.

namespace densketch {

/// That a column lies in an interval; or, if the interval's ends are equal, that it has that value.
struct Condition {
  std::size_t column = 0;
  Interval values = {};
  /// These matter only where a single value has mass, as in a column of counts.
  bool excludes_low = false;
  bool excludes_high = false;
};

/// A value that many rows have exactly, such as the zero of "no tip".
struct PointMass {
  double value = 0;
  double mass = 0;
};

struct Moments {
  /// One for each column. A normal distribution's excess kurtosis is 0.
  std::vector<double> mean = {};
  std::vector<double> variance = {};
  std::vector<double> skewness = {};
  std::vector<double> excess_kurtosis = {};
  /// A square matrix, row after row.
  std::vector<double> covariance = {};
};

/// A peak of the density.
struct Mode {
  std::vector<double> point = {};
  double density = 0;
  /// The share of rows that lie on its hill.
  double mass = 0;
};

/// The smallest region that holds a given mass: all points whose density reaches `level`.
struct Region {
  double level = 0;
  /// The region itself, if the density has one column.
  std::vector<Interval> intervals = {};
};

/// A Monte Carlo estimate.
struct Expectation {
  double value = 0;
  /// Of the draws alone. The density's own error is not in it.
  double standard_error = 0;
};

}  // namespace densketch
