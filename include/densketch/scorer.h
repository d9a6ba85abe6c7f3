#pragma once

#include <cmath>
#include <cstddef>
#include <memory>
#include <numbers>
#include <span>

#include "densketch/batch.h"
#include "densketch/sketch.h"

namespace densketch {

class AnomalyModel;

/// Says how strange rows are, beside those that a sketch had seen when the scorer was made. It
/// never changes, so threads may share it.
///
/// A row is judged by the values that it has, and every answer is NaN for one with none.
class Scorer {
 public:
  /// Throws `Error` if the sketch has no rows.
  explicit Scorer(const Sketch& sketch);

  std::size_t columns() const;

  /// One result a row: -log10 of its tail probability, so 3 is one row in a thousand.
  void score(const Batch& rows, std::span<double> out) const;
  /// The chance that an ordinary row is at least as strange.
  void tail_probability(const Batch& rows, std::span<double> out) const;
  static double tail_probability(double score) { return std::exp(-std::numbers::ln10 * score); }

  /// Each column's share in making a row strange. A row's shares lie together, and sum to 1.
  void blame(const Batch& rows, std::span<double> out) const;

 private:
  std::shared_ptr<const AnomalyModel> model_;
  int threads_;
};

}  // namespace densketch
