#pragma once

#include <cstdint>
#include <span>

#include "base/buffer.h"
#include "summary/block.h"
#include "summary/frame.h"

namespace densketch {

/// Sums of row weights on the lattice of a frame. Linear in the rows, so grids add exactly.
class Grid {
 public:
  Grid() = default;
  explicit Grid(Frame frame);

  /// Takes the rows that are complete in the frame's columns; without `has_gaps`, all must be.
  void add(const Block& block, std::uint64_t first_row, bool has_gaps);
  /// The other grid must have the same frame.
  void merge(const Grid& other);
  /// Takes away rows that were added. What rounding leaves of them is set to zero.
  void remove(const Grid& part);
  /// Multiplies every weight. Sums that are then below `least` become zero.
  void scale(double factor, double least);

  /// Moves the mass onto another frame of the same columns. `ranges` holds, for each column of the
  /// table, an interval that its mass is known to lie in.
  Grid remapped(const Frame& target, std::span<const Interval> ranges) const;

  const Frame& frame() const { return frame_; }
  std::span<const double> sums() const { return {sums_.data(), frame_.size()}; }
  double weight() const { return weight_; }
  /// Turns sums of weights into counts with the same noise: Kish's effective size over the weight.
  double rows_per_weight() const;
  std::size_t bytes() const { return sums_.size() * sizeof(double); }

  template <class Archive>
  void fields(Archive& archive) {
    archive(frame_, weight_, squared_weights_);
    archive.sparse(sums_, frame_.size(), frame_.diagonal());
  }

 private:
  Frame frame_;
  Buffer<double> sums_;
  double weight_ = 0;
  double squared_weights_ = 0;
};

}  // namespace densketch
