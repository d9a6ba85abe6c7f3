#include "summary/pool.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "base/random.h"
#include "base/sort.h"
#include "base/threads.h"
#include "summary/block.h"

namespace densketch {
namespace {

constexpr std::uint32_t segment_rows = 256;
constexpr std::size_t slice_rows = std::size_t{1} << 20;
/// The fewest values that are worth a thread of their own.
constexpr std::size_t column_grain = 1 << 16;

/// Calls `visit(row, draw)` for the rows of a segment whose exponential draws lie below `limit`.
/// The draws come in rising order (Renyi's representation) and are dealt to shuffled rows, so the
/// cost follows the rows that are kept and not the rows that are seen.
template <class Visit>
void small_draws(Random random, double limit, Visit visit) {
  const double first = random.uniform();
  if (first < 1 - limit * segment_rows) return;  // Since -log u >= 1 - u.
  std::array<std::uint8_t, segment_rows> deck;
  std::iota(deck.begin(), deck.end(), std::uint8_t{0});
  double draw = -std::log(first) / segment_rows;
  for (std::uint32_t left = segment_rows; draw < limit;) {
    std::uint8_t& card = deck[random.below(left)];
    visit(card, draw);
    if (--left == 0) return;
    card = deck[left];
    draw += random.exponential() / left;
  }
}

/// The threshold that `count` of the keys lie below.
double key_after(std::vector<double> keys, std::size_t count) {
  const auto cut = keys.begin() + static_cast<std::ptrdiff_t>(count);
  std::ranges::nth_element(keys, cut);
  return *cut;
}

}  // namespace

Pool::Pool(std::size_t width, std::size_t capacity, std::uint64_t seed)
    : capacity_(capacity), seed_(seed), rows_(width) {}

Pool::Candidates Pool::candidates(const Batch& rows, const Filter& eligible,
                                  double threshold) const {
  Candidates all{threshold};
  const auto search = [&](std::size_t begin, std::size_t end) {
    return candidates_among(rows, begin, end, eligible, threshold);
  };
  for (const Candidates& slice : map_slices(rows.rows, slice_rows, search)) {
    all.threshold = std::min(all.threshold, slice.threshold);
    all.found.insert(all.found.end(), slice.found.begin(), slice.found.end());
  }
  return all;
}

Pool::Candidates Pool::candidates_among(const Batch& rows, std::size_t begin, std::size_t end,
                                        const Filter& eligible, double threshold) const {
  std::vector<Candidate> found;
  std::array<double, segment_rows> weights;
  weights.fill(1);
  for (std::size_t first = begin, count = 0; first < end; first += count) {
    const std::size_t start = (offered_ + first) % segment_rows;
    count = std::min(segment_rows - start, end - first);
    double heaviest = 1;
    if (rows.weights) {
      convert(*rows.weights, first, count, weights.data());
      heaviest = 0;
      for (std::size_t i = 0; i < count; ++i) heaviest = std::max(heaviest, weights[i]);
    }
    // The draws come in the order of their keys, and the rows are wanted in their own.
    std::array<double, segment_rows> keys;
    std::array<std::uint64_t, segment_rows / 64> drawn{};
    const Random random(seed_, (offered_ + first) / segment_rows);
    small_draws(random, threshold * heaviest, [&](std::size_t place, double draw) {
      const std::size_t i = place - start;
      if (place < start || i >= count || !(weights[i] > 0)) return;
      keys[i] = draw / weights[i];
      drawn[i / 64] |= static_cast<std::uint64_t>(keys[i] < threshold) << (i % 64);
    });
    for (std::size_t word = 0; word < drawn.size(); ++word) {
      for (std::uint64_t bits = drawn[word]; bits != 0; bits &= bits - 1) {
        const std::size_t i = 64 * word + static_cast<std::size_t>(std::countr_zero(bits));
        if (!eligible || eligible(first + i)) found.push_back({keys[i], first + i});
      }
    }
    if (found.size() > 2 * capacity_) {
      std::vector<double> keys(found.size());
      std::ranges::transform(found, keys.begin(), &Candidate::key);
      threshold = key_after(std::move(keys), capacity_);
      std::erase_if(found, [&](const Candidate& candidate) { return candidate.key >= threshold; });
    }
  }
  return {threshold, std::move(found)};
}

std::vector<std::size_t> Pool::offer(const Batch& rows, const Filter& eligible,
                                     double total_weight) {
  // Starting near the final threshold saves keeping rows only to drop them later in the batch.
  const double share = 1.1 * real(capacity_) / real(offered_ + rows.rows);
  const double guess = -std::log1p(-share) * real(offered_ + rows.rows) / total_weight;
  const auto suffices = [&](const Candidates& some) {
    const auto kept =
        std::ranges::count_if(keys_, [&](double key) { return key < some.threshold; });
    return static_cast<std::size_t>(kept) + some.found.size() >= capacity_;
  };
  // The guess is too low where a few rows have much of the weight, as they do when it fades.
  Candidates batch;
  for (const double factor : {1.0, 1.6, 4.0, infinity}) {
    const bool is_last = !(share < 1 && factor * guess * slack < threshold_);
    batch = candidates(rows, eligible, is_last ? threshold_ : factor * guess);
    if (is_last || suffices(batch)) break;
  }

  // A lower threshold was applied to this batch, so it binds the earlier rows too.
  if (batch.threshold < threshold_) {
    threshold_ = batch.threshold;
    trim();
  }
  std::vector<std::size_t> picked;
  picked.reserve(batch.found.size());
  for (const Candidate& candidate : batch.found) {
    if (candidate.key >= threshold_) continue;
    keys_.push_back(candidate.key);
    positions_.push_back(offered_ + candidate.row);
    picked.push_back(candidate.row);
  }
  rows_.append(rows, picked);
  offered_ += rows.rows;
  if (real(keys_.size()) > slack * real(capacity_)) trim();
  return picked;
}

void Pool::merge(const Pool& other) {
  // Shards with one seed have the same keys at the same positions. Given that a key is below its
  // threshold, it is a truncated exponential: drawing it again makes the shards independent.
  Random random(~seed_ ^ other.offered_, offered_);
  const std::vector<double>& weights = other.rows_.weights;
  for (std::size_t i = 0; i < other.keys_.size(); ++i) {
    const double weight = weights.empty() ? 1 : weights[i];
    const double below = -std::expm1(-weight * other.threshold_);
    keys_.push_back(-std::log1p(-below * random.uniform()) / weight);
  }
  for (const std::uint64_t position : other.positions_) positions_.push_back(offered_ + position);
  rows_.append(other.rows_.batch());
  offered_ += other.offered_;
  threshold_ = std::min(threshold_, other.threshold_);
  trim();
}

Rows Pool::weighted_rows() const {
  Rows rows = rows_;
  rows.weights = weights();
  return rows;
}

std::vector<double> Pool::weights() const {
  std::vector<double> all = rows_.weights;
  for (double& weight : all) weight /= -std::expm1(-weight * threshold_);
  return all;
}

std::vector<std::size_t> Pool::by_key() const {
  // A key's leading bits, with the index in place of the rest: one sort of integers.
  const int index_bits = std::bit_width(keys_.size());
  std::vector<std::uint64_t> packed(keys_.size());
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    packed[i] = std::bit_cast<std::uint64_t>(keys_[i]) >> index_bits << index_bits | i;
  }
  sort_keys(packed);
  for (std::uint64_t& entry : packed) entry &= (std::uint64_t{1} << index_bits) - 1;
  return {packed.begin(), packed.end()};
}

Pool Pool::leading(std::size_t count) const {
  Pool pool(0, std::min(count, capacity_), seed_);
  pool.offered_ = offered_;
  pool.threshold_ = keys_.size() > pool.capacity_ ? key_after(keys_, pool.capacity_) : threshold_;
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    if (keys_[i] >= pool.threshold_) continue;
    kept.push_back(i);
    pool.keys_.push_back(keys_[i]);
    pool.positions_.push_back(positions_[i]);
  }
  pool.rows_ = rows_.picked(kept);
  return pool;
}

Rows Pool::since(std::uint64_t position, double most_key) const {
  std::vector<std::size_t> kept;
  const auto first = std::ranges::lower_bound(positions_, position) - positions_.begin();
  for (auto i = static_cast<std::size_t>(first); i < keys_.size(); ++i) {
    if (keys_[i] < most_key) kept.push_back(i);
  }
  return rows_.picked(kept);
}

void Pool::scale(double factor, double least) {
  const std::vector<std::size_t> kept = rows_.scale(factor, least);
  for (std::size_t i = 0; i < kept.size(); ++i) {
    keys_[i] = keys_[kept[i]] / factor;
    positions_[i] = positions_[kept[i]];
  }
  keys_.resize(kept.size());
  positions_.resize(kept.size());
  threshold_ /= factor;
}

void Pool::trim() {
  if (real(keys_.size()) > slack * real(capacity_)) {
    threshold_ = std::min(threshold_, key_after(keys_, capacity_));
  }
  const auto compact = [&](auto& values) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const bool keep = keys_[i] < threshold_;
      values[kept] = values[i];
      kept += keep ? 1 : 0;
    }
    values.resize(kept);
  };
  for_ranges(rows_.columns.size(), 1 + column_grain / (keys_.size() + 1),
             [&](std::size_t begin, std::size_t end) {
               for (std::size_t j = begin; j < end; ++j) compact(rows_.columns[j]);
             });
  compact(rows_.weights);
  compact(positions_);
  compact(keys_);
}

}  // namespace densketch
