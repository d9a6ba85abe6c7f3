#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/random.h"
#include "summary/block.h"

namespace densketch {

/// Uniform numbers for a block of draws. Each draw has a stream of its own, so it is the same
/// however the draws are cut into blocks.
class Chances {
 public:
  Chances(std::uint64_t seed, std::uint64_t first, std::size_t count);

  std::size_t wanted() const { return wanted_; }
  /// The same, with the draws that pad it to whole vectors.
  std::size_t count() const { return streams_.size(); }
  /// The next number of each draw.
  void next(double* out) {
    for (Random& stream : streams_) *out++ = stream.uniform();
  }

 private:
  std::size_t wanted_;
  std::vector<Random> streams_;
};

/// A block of rows, column by column.
using DrawnBlock = std::span<BlockArray<double>>;

/// Fills `rows`, row after row, with a seed's draws from number `first` on. Several threads call
/// `draw(place of the block's first row, its chances, the block to fill)`.
void draw_rows(std::uint64_t seed, std::uint64_t first, std::size_t width, std::span<double> rows,
               const std::function<void(std::size_t, Chances&, DrawnBlock)>& draw);

}  // namespace densketch
