#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "summary/block.h"
#include "summary/frame.h"

namespace densketch {

/// Sorts a block's rows by a box.
class Sieve {
 public:
  explicit Sieve(std::span<const Interval> box);

  struct Counts {
    /// Rows that are complete and have weight, by where they lie.
    std::uint64_t inside = 0;
    std::uint64_t outside = 0;
    /// Of the rows inside.
    double weight = 0;
    double squared_weights = 0;

    void merge(const Counts& other);
    /// Kish's effective size, which is the number of rows if their weights are equal.
    double worth() const {
      return std::clamp(weight / squared_weights * weight, 1.0, real(inside));
    }

    template <class Archive>
    void fields(Archive& archive) {
      archive(inside, outside, weight, squared_weights);
    }
  };
  /// Writes the weights of the rows inside, and zero for the others.
  Counts sift(const Block& block, BlockArray<double>& weights) const;

 private:
  Frame box_;
  Frame everywhere_;
};

}  // namespace densketch
