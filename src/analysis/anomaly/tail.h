#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "analysis/anomaly/ranking.h"

namespace densketch::anomaly {

/// Turns a reading into a score: -log10 of the chance that a new ordinary row reads as high.
class Tail {
 public:
  Tail() = default;
  /// The readings of ordinary rows, each made as if the row were new.
  explicit Tail(const Ranking& readings);

  /// For these rows, of which there may be a block.
  void score(std::span<const std::size_t> rows, const float* readings, double* scores) const;

  template <class Archive>
  void fields(Archive& archive) {
    archive(readings_, scores_, scale_);
    archive.require(!readings_.empty() && scores_.size() == readings_.size() && scale_ > 0);
  }

 private:
  double score_below(std::size_t knot, float reading) const;

  /// Knots, with straight lines between. A reading that many rows share has several.
  std::vector<float> readings_;
  std::vector<float> scores_;
  /// Of the generalised Pareto tail past the last knot.
  double scale_ = 1;
};

}  // namespace densketch::anomaly
