#include "summary/history/fading.h"

#include <algorithm>
#include <cmath>

#include "base/threads.h"
#include "summary/history/decay.h"

namespace densketch {
namespace {

/// In half-lives. What is older than the horizon is under a ten-millionth of the whole weight.
constexpr double epoch_length = 4;
constexpr double horizon = 24;
/// The rows whose weights are worked out at once.
constexpr std::size_t chunk_rows = 1 << 18;

}  // namespace

double Fading::memory() const { return horizon * half_life_; }

double Fading::end_of_epoch(double time) const {
  const double length = epoch_length * half_life_;
  return std::max(time, (std::floor(time / length) + 1) * length);
}

void Fading::move_landmark(double landmark, double usual_weight) {
  if (landmark == landmark_) return;
  const double factor = std::exp2((landmark_ - landmark) / half_life_);
  landmark_ = landmark;
  std::erase_if(epochs_, [&](const Epoch& epoch) { return landmark - epoch.end > memory(); });
  if (epochs_.empty()) {
    synopsis_ = blank_;
    return;
  }
  Tally rest = blank_.tally;
  for (Epoch& epoch : epochs_) {
    epoch.tally.scale(factor);
    rest.merge(epoch.tally);
  }
  synopsis_.scale(factor, usual_weight * std::exp2(-horizon - epoch_length), std::move(rest));
}

Tally& Fading::tally_ending(double end) {
  const auto found = std::ranges::find(epochs_, end, &Epoch::end);
  return found != epochs_.end() ? found->tally : epochs_.emplace_back(Epoch{end}).tally;
}

void Fading::add(const Times& times, double now, std::span<const ColumnSpec> columns,
                 double usual_weight) {
  move_landmark(end_of_epoch(now), usual_weight);
  const Batch& rows = times.rows;
  Buffer<double> weights(round_up(std::min(rows.rows, chunk_rows), max_lanes));
  for (std::size_t start = 0; start < rows.rows; start += chunk_rows) {
    const std::size_t count = std::min(chunk_rows, rows.rows - start);
    for_ranges(round_up(count, block_rows) / block_rows, 32,
               [&](std::size_t begin, std::size_t end) {
                 BlockArray<double> given;
                 for (std::size_t first = begin * block_rows; first < end * block_rows;
                      first += block_rows) {
                   const std::size_t size = std::min(block_rows, count - first);
                   double* block = &weights[first];
                   times.read(start + first, size, block);
                   std::fill(block + size, block + round_up(size, max_lanes), -infinity);
                   take_decays(block, size, landmark_, half_life_, horizon + epoch_length);
                   if (!rows.weights) continue;
                   convert(*rows.weights, start + first, size, given.data());
                   for (std::size_t i = 0; i < size; ++i) block[i] *= given[i];
                 }
               });
    // Much of a long batch is forgotten before it is looked at.
    std::size_t first = 0;
    while (first < count && weights[first] == 0) ++first;
    if (first == count) continue;
    Batch faded = slice_of(rows, start + first, start + count);
    faded.weights = Column{.data = &weights[first]};
    const Tally counted = tally_of(faded, columns);
    tally_ending(landmark_).merge(counted);
    synopsis_.add(faded, counted);
  }
}

void Fading::merge(Fading other, double offset, double now, double usual_weight) {
  if (other.epochs_.empty()) return;
  // In a copy, since a series may refuse.
  Fading both = *this;
  both.move_landmark(end_of_epoch(now), usual_weight);
  other.landmark_ += offset;
  for (Epoch& epoch : other.epochs_) epoch.end += offset;
  other.move_landmark(both.landmark_, usual_weight);
  both.synopsis_.merge(other.synopsis_);
  for (const Epoch& epoch : other.epochs_) {
    const double middle = epoch.end - epoch_length * half_life_ / 2;
    both.tally_ending(end_of_epoch(middle)).merge(epoch.tally);
  }
  *this = std::move(both);
}

}  // namespace densketch
