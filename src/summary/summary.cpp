#include "summary/summary.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <utility>

#include "base/threads.h"
#include "base/weights.h"

namespace densketch {
namespace {

/// Frames are reviewed whenever the stream has grown by this factor, and probed for strain, which
/// is far cheaper, when it has grown by the second. New structure is thus resolved before it holds
/// a hundredth of the mass.
constexpr double review_growth = 2;
constexpr double probe_growth = 1 + 1.0 / 256;
/// The rows since a review are alarming if they strain a frame by this many more than its own did.
constexpr double strain_noise = 8;

/// Frames are chosen from at most this many rows, and if weights fade, from at most this many times
/// the number that the pool is worth.
constexpr std::size_t most_evidence = 10240;
constexpr double evidence_per_effective_row = 4;

/// Where each column's values lie. `frame_of` gives a column's frame.
template <class FrameOf>
std::vector<Interval> ranges_of(const Tally& tally, FrameOf frame_of) {
  std::vector<Interval> known(tally.columns.size());
  for (std::size_t j = 0; j < known.size(); ++j) {
    known[j] = range_of(tally.columns[j], frame_of(j).dimensions[0].ties.step);
  }
  return known;
}

std::vector<Interval> ranges_of(const Tally& tally, const std::vector<Grid>& grids) {
  return ranges_of(tally, [&](std::size_t j) -> const Frame& { return grids[j].frame(); });
}

double total_weight(const Tally& tally) {
  return std::ranges::max(tally.columns, {}, &ColumnTally::weight).weight;
}

}  // namespace

Summary::Summary(std::vector<ColumnSpec> columns, std::size_t memory, std::uint64_t seed,
                 Needs needs)
    : columns_(std::move(columns)),
      memory_(memory),
      needs_(needs),
      most_pending_(budget().pending_rows),
      pending_(columns_.size()),
      pool_(columns_.size(), budget().pool_rows, seed) {}

void Summary::add(const Batch& rows, const Tally& tally) {
  if (pending_.size() + rows.rows < most_pending_) {
    pending_.append(rows);
    return;
  }
  absorb(std::array{pending_.batch(), rows}, tally);
  pending_.clear();
}

void Summary::settle(const Tally& tally) {
  absorb(std::array{pending_.batch()}, tally);
  pending_.clear();
}

void Summary::merge(std::span<const Summary* const> others, const Tally& tally) {
  if (std::ranges::none_of(others, &Summary::has_grids)) {
    for (const Summary* other : others) add(other->pending_.batch(), tally);
    return;
  }
  std::vector<Batch> waiting = {pending_.batch()};
  std::vector<const std::vector<Grid>*> binned;
  for (const Summary* other : others) {
    waiting.push_back(other->pending_.batch());
    if (!other->has_grids()) continue;
    binned.push_back(&other->grids_);
    pool_.merge(other->pool_);
  }
  if (!has_grids()) {
    grids_ = *binned.back();
    binned.pop_back();
  }
  reviewed_at_ = 0;  // Forces a review.
  absorb(waiting, tally);
  pending_.clear();
  const std::vector<Interval> known = ranges_of(tally, grids_);
  for_each_task(grids_.size(), [&](std::size_t i) {
    for (const auto* theirs : binned)
      grids_[i].merge((*theirs)[i].remapped(grids_[i].frame(), known));
  });
}

void Summary::scale(double factor, double least) {
  pending_.scale(factor, least);
  pool_.scale(factor, least);
  for (Grid& grid : grids_) grid.scale(factor, least);
  reviewed_at_ *= factor;
  probed_at_ *= factor;
  reviewed_keys_ /= factor;
  untied_.clear();
}

Summary Summary::without(const Rows& rows, const Tally& tally) const {
  Summary rest = *this;
  for (Grid& grid : rest.grids_) grid = Grid(grid.frame());
  rest.bin(rows.batch(), 0, tally);
  for (std::size_t i = 0; i < grids_.size(); ++i) {
    const Grid part = std::exchange(rest.grids_[i], grids_[i]);
    rest.grids_[i].remove(part);
  }
  return rest;
}

const Rows& Summary::evidence(std::optional<Pool>& spare) const {
  std::size_t count = most_evidence;
  if (needs_.fades) {
    const double worth = std::fmax(1, effective_size(pool_.rows().weights));
    count = static_cast<std::size_t>(std::fmin(real(count), evidence_per_effective_row * worth));
  }
  return pool_.rows().size() <= count ? pool_.rows() : spare.emplace(pool_.leading(count)).rows();
}

void Summary::absorb(std::span<const Batch> batches, const Tally& tally) {
  std::uint64_t first_row = pool_.offered();
  for (const Batch& rows : batches) {
    const auto has_value = [&](std::size_t row) {
      for (std::size_t j = 0; j < columns_.size(); ++j) {
        if (usable_values(columns_[j]).contains(value_at(rows.columns[j], row))) return true;
      }
      return false;
    };
    const bool all_have = tally.used + tally.weightless == tally.seen;
    const double share = std::min(1.0, real(pool_.offered() + rows.rows) / real(tally.seen));
    pool_.offer(rows, all_have ? Pool::Filter() : has_value, share * total_weight(tally));
  }
  untied_.clear();
  if (needs_review(tally)) review(tally);
  for (const Batch& rows : batches) {
    bin(rows, first_row, tally);
    first_row += rows.rows;
  }
}

bool Summary::needs_review(const Tally& tally) {
  const double weight = total_weight(tally);
  if (!has_grids() || weight >= review_growth * reviewed_at_) return true;
  const std::vector<Interval> known = ranges_of(tally, grids_);
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    if (!grids_[j].frame().dimensions[0].axis.covers(known[j])) return true;
  }
  if (weight < probe_growth * probed_at_) return false;
  probed_at_ = weight;
  const Rows sample = pool_.since(reviewed_rows_, reviewed_keys_);
  for (std::size_t i = 0; i < grids_.size(); ++i) {
    if (strain(grids_[i].frame(), sample) > strains_[i] + strain_noise) return true;
  }
  return false;
}

void Summary::review(const Tally& tally) {
  const Budget shares = budget();
  std::optional<Pool> spare;
  const Evidence facts{columns_, tally, evidence(spare), shares};
  const auto current = [&](std::size_t i) { return has_grids() ? &grids_[i].frame() : nullptr; };
  std::vector<Frame> frames(columns_.size());
  untied_.resize(frames.size());
  for_each_task(frames.size(), [&](std::size_t j) {
    std::vector<double> sorted = sorted_values(facts.sample.columns[j], columns_[j]);
    untied_[j] = densketch::is_untied(sorted) ? 1 : 0;
    frames[j] = place_marginal(facts, j, std::move(sorted), current(j));
  });
  if (needs_.joint_grid) frames.push_back(place_joint(facts, frames, current(frames.size())));

  const std::vector<Interval> known =
      ranges_of(tally, [&](std::size_t j) -> const Frame& { return frames[j]; });
  const bool first = !has_grids();
  grids_.resize(frames.size());
  strains_.resize(frames.size());
  for_each_task(frames.size(), [&](std::size_t i) {
    if (first) grids_[i] = Grid(frames[i]);
    if (grids_[i].frame() != frames[i]) grids_[i] = grids_[i].remapped(frames[i], known);
    strains_[i] = strain(frames[i], facts.sample);
  });
  reviewed_at_ = probed_at_ = total_weight(tally);
  reviewed_rows_ = pool_.offered();
  reviewed_keys_ = (spare ? *spare : pool_).threshold();
}

void Summary::bin(const Batch& rows, std::uint64_t first_row, const Tally& tally) {
  // Each thread but the first fills grids of its own, and must have rows enough to pay for them.
  constexpr std::size_t slice_rows = 16 * block_rows;
  std::size_t entries = 0;
  for (const Grid& grid : grids_) entries += grid.sums().size();
  const std::size_t worthwhile = rows.rows / std::max(2 * slice_rows, entries / columns_.size());
  const std::size_t lanes = std::clamp<std::size_t>(worthwhile, 1, thread_count());

  const bool has_gaps = std::ranges::any_of(
      tally.columns, [&](const ColumnTally& column) { return column.present < tally.seen; });
  std::vector<std::vector<Grid>> own(lanes);
  std::atomic<std::size_t> next = 0;
  for_each_task(lanes, [&](std::size_t lane) {
    if (lane > 0) {
      for (const Grid& grid : grids_) own[lane].emplace_back(grid.frame());
    }
    BlockReader reader(rows);
    for (std::size_t begin = 0; (begin = next.fetch_add(slice_rows)) < rows.rows;) {
      reader.for_each(begin, std::min(rows.rows, begin + slice_rows),
                      [&](const Block& block, std::size_t first) {
                        for (Grid& grid : lane > 0 ? own[lane] : grids_) {
                          grid.add(block, first_row + first, has_gaps);
                        }
                      });
    }
  });
  for (const std::vector<Grid>& grids : own) {
    for (std::size_t i = 0; i < grids.size(); ++i) grids_[i].merge(grids[i]);
  }
}

std::size_t Summary::bytes() const {
  std::size_t total = pending_.bytes() + pool_.bytes();
  for (const Grid& grid : grids_) total += grid.bytes();
  return total;
}

bool Summary::is_consistent() const {
  const std::size_t width = columns_.size();
  if (pending_.columns.size() != width || pool_.rows().columns.size() != width) return false;
  if (strains_.size() != grids_.size()) return false;
  if (has_grids() && grids_.size() != width + (needs_.joint_grid ? 1 : 0)) return false;
  for (std::size_t i = 0; i < grids_.size(); ++i) {
    const Frame& frame = grids_[i].frame();
    if (frame.rank() != (i < width ? 1 : width)) return false;
    for (std::size_t j = 0; j < frame.rank(); ++j) {
      if (frame.dimensions[j].column != (i < width ? i : j)) return false;
    }
  }
  return true;
}

}  // namespace densketch
