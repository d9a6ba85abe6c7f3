#include "summary/series/sums.h"

#include <algorithm>
#include <cmath>

#include "base/threads.h"
#include "summary/series/kernels.h"

namespace densketch {
namespace {

/// Each thread but the first fills sums of its own. To pay for them it must have this many
/// additions to do, and this many more for each of their entries.
constexpr double least_thread_work = 1 << 17;
constexpr double thread_work_per_entry = 32;

}  // namespace

SeriesSums::SeriesSums(Basis basis) : basis_(std::move(basis)), sums_(basis_.padded_size(), 0.0) {}

void SeriesSums::add(const Batch& rows, std::size_t first) {
  const std::size_t count = rows.rows - first;
  const double work = real(count) * std::pow(basis_.wavelet().support(), basis_.rank());
  const double worthwhile = work / (least_thread_work + thread_work_per_entry * real(sums_.size()));
  const auto lanes = static_cast<std::size_t>(std::clamp(worthwhile, 1.0, real(thread_count())));
  std::vector<SeriesSums> own(lanes - 1);
  for_each_task(lanes, [&](std::size_t lane) {
    SeriesSums& target = lane == 0 ? *this : own[lane - 1] = SeriesSums(basis_);
    target.add_range(rows, first + count * lane / lanes, first + count * (lane + 1) / lanes);
  });
  for (const SeriesSums& part : own) merge(part);
}

void SeriesSums::add_range(const Batch& rows, std::size_t begin, std::size_t end) {
  const Sieve sieve(basis_.box);
  Stencil stencil(basis_);
  BlockArray<double> weights;
  BlockReader(rows).for_each(begin, end, [&](const Block& block, std::size_t /*first*/) {
    counts_.merge(sieve.sift(block, weights));
    add_rows(stencil, block, weights.data(), sums_.data());
  });
}

void SeriesSums::scale(double factor) {
  // Subnormal numbers would slow every later sum.
  for (double& sum : sums_) sum = std::abs(sum * factor) < 1e-290 ? 0 : sum * factor;
  counts_.weight *= factor;
  counts_.squared_weights *= factor * factor;
}

void SeriesSums::merge(const SeriesSums& other) {
  for (std::size_t i = 0; i < sums_.size(); ++i) sums_[i] += other.sums_[i];
  counts_.merge(other.counts_);
}

}  // namespace densketch
