#include "summary/grid.h"

#include "base/threads.h"
#include "densketch/error.h"
#include "summary/binning.h"
#include "summary/remap.h"

namespace densketch {

Grid::Grid(Frame frame) : frame_(std::move(frame)), sums_(frame_.size() + frame_.diagonal(), 0.0) {}

void Grid::add(const Block& block, std::uint64_t first_row, bool has_gaps) {
  Positions positions;
  locate(frame_, block, first_row, positions);
  BlockArray<double> weights;
  const bool plain = !has_gaps && block.weights == nullptr;
  const WeightSums added =
      plain ? WeightSums{real(block.rows), real(block.rows)} : weigh(frame_, block, weights);
  scatter(frame_, block, positions, plain ? nullptr : weights.data(), sums_.data());
  weight_ += added.weight;
  squared_weights_ += added.squares;
}

void Grid::merge(const Grid& other) {
  for_ranges(sums_.size(), 1 << 16, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) sums_[i] += other.sums_[i];
  });
  weight_ += other.weight_;
  squared_weights_ += other.squared_weights_;
}

void Grid::remove(const Grid& part) {
  for (std::size_t i = 0; i < sums_.size(); ++i) {
    sums_[i] = sums_[i] > (1 + 1e-4) * part.sums_[i] ? sums_[i] - part.sums_[i] : 0;
  }
  // The share that is left stands for both, since a difference of squares could lose every digit.
  const double left = weight_ > 0 ? std::max(0.0, 1 - part.weight_ / weight_) : 0;
  weight_ *= left;
  squared_weights_ *= left;
}

void Grid::scale(double factor, double least) {
  for (double& sum : sums_) sum = sum * factor >= least ? sum * factor : 0;
  weight_ *= factor;
  squared_weights_ *= factor * factor;
  if (weight_ < least) weight_ = squared_weights_ = 0;
}

Grid Grid::remapped(const Frame& target, std::span<const Interval> ranges) const {
  Grid result = *this;
  // Last to first: a shear depends on the earlier dimensions, which must still be the old ones.
  for (std::size_t j = frame_.rank(); j-- > 0;) {
    const Dimension& next = target.dimensions[j];
    if (next == frame_.dimensions[j]) continue;
    result.sums_ = remap(result.frame_, result.sums(), j, next, ranges[next.column]);
    result.frame_.dimensions[j] = next;
  }
  return result;
}

double Grid::rows_per_weight() const {
  if (weight_ == 0) return 1;
  if (squared_weights_ < 1e-300) throw Error("every weight is below 1e-150; scale them up");
  return weight_ / squared_weights_;
}

}  // namespace densketch
