#include "summary/tally.h"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "base/threads.h"
#include "densketch/error.h"
#include "summary/block.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "summary/tally.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace densketch::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Most blocks have no weights and nothing to leave out, and need no masks. Returns whether this
/// was one.
bool tally_plain(const double* values, std::size_t count, Interval usable, ColumnTally& tally) {
  if (count % max_lanes != 0) return false;
  const hn::ScalableTag<double> d;
  const std::size_t lanes = hn::Lanes(d);
  auto least = hn::Set(d, infinity);
  auto most = hn::Set(d, -infinity);
  auto sum = hn::Zero(d);
  for (std::size_t i = 0; i < count; i += 2 * lanes) {
    const auto a = hn::LoadU(d, values + i);
    const auto b = hn::LoadU(d, values + i + lanes);
    least = hn::Min(least, hn::Min(a, b));
    most = hn::Max(most, hn::Max(a, b));
    sum = hn::Add(sum, hn::Add(a, b));
  }
  tally.present = count;
  tally.weight = real(count);
  tally.min = hn::GetLane(hn::MinOfLanes(d, least));
  tally.max = hn::GetLane(hn::MaxOfLanes(d, most));
  tally.mean = hn::GetLane(hn::SumOfLanes(d, sum)) / tally.weight;
  for (std::size_t i = 0; i < count && tally.whole; i += lanes) {
    const auto x = hn::LoadU(d, values + i);
    tally.whole = hn::AllTrue(d, hn::Eq(x, hn::Floor(x)));
  }
  return std::isfinite(tally.mean) && usable.contains(tally.min) && usable.contains(tally.max);
}

ColumnTally tally_column(const Block& block, std::size_t column, Interval usable) {
  const double* values = block.columns[column];
  ColumnTally tally;
  if (block.weights == nullptr && tally_plain(values, block.rows, usable, tally)) return tally;

  tally = {};
  const hn::ScalableTag<double> d;
  auto least = hn::Set(d, infinity);
  auto most = hn::Set(d, -infinity);
  auto weight = hn::Zero(d);
  auto sum = hn::Zero(d);
  for (std::size_t i = 0; i < block.rows; i += hn::Lanes(d)) {
    const auto x = hn::LoadU(d, values + i);
    const auto w = block.weights != nullptr ? hn::LoadU(d, block.weights + i) : hn::Set(d, 1.0);
    const auto finite = hn::And(hn::Gt(w, hn::Zero(d)), hn::Le(hn::Abs(x), hn::Set(d, max_value)));
    const auto inside =
        hn::And(hn::Ge(x, hn::Set(d, usable.low)), hn::Le(x, hn::Set(d, usable.high)));
    const auto used = hn::And(finite, inside);
    tally.present += hn::CountTrue(d, used);
    tally.out_of_bounds += hn::CountTrue(d, hn::AndNot(inside, finite));
    tally.whole &= hn::AllFalse(d, hn::AndNot(hn::Eq(x, hn::Floor(x)), used));
    least = hn::Min(least, hn::IfThenElse(used, x, least));
    most = hn::Max(most, hn::IfThenElse(used, x, most));
    weight = hn::Add(weight, hn::IfThenElseZero(used, w));
    sum = hn::Add(sum, hn::IfThenElseZero(used, hn::Mul(w, x)));
  }
  tally.min = hn::GetLane(hn::MinOfLanes(d, least));
  tally.max = hn::GetLane(hn::MaxOfLanes(d, most));
  tally.weight = hn::GetLane(hn::SumOfLanes(d, weight));
  if (tally.present > 0) tally.mean = hn::GetLane(hn::SumOfLanes(d, sum)) / tally.weight;
  return tally;
}

}  // namespace densketch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace densketch {

HWY_EXPORT(tally_column);

namespace {

std::size_t count_weightless(const Block& block) {
  if (block.weights == nullptr) return 0;
  std::size_t weightless = 0;
  for (const double weight : std::span(block.weights, block.rows)) {
    if (weight > 0 && weight <= max_weight) continue;
    if (weight < 0 || weight > max_weight) {
      std::ostringstream message;
      message << "found a weight of " << weight << "; weights must be from 0 to " << max_weight;
      throw Error(message.str());
    }
    ++weightless;
  }
  return weightless;
}

std::size_t count_used(const Block& block, std::span<const ColumnSpec> columns) {
  BlockArray<bool> any{};
  for (std::size_t j = 0; j < columns.size(); ++j) {
    const Interval usable = usable_values(columns[j]);
    for (std::size_t i = 0; i < block.rows; ++i) any[i] |= usable.contains(block.columns[j][i]);
  }
  if (block.weights != nullptr) {
    for (std::size_t i = 0; i < block.rows; ++i) any[i] &= block.weights[i] > 0;
  }
  return static_cast<std::size_t>(std::ranges::count(any, true));
}

void add(Tally& tally, const Block& block, std::span<const ColumnSpec> columns) {
  const std::size_t weightless = count_weightless(block);
  std::uint64_t fullest = 0;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    const ColumnTally column =
        HWY_DYNAMIC_DISPATCH(tally_column)(block, j, usable_values(columns[j]));
    tally.columns[j].merge(column);
    fullest = std::max(fullest, column.present);
  }
  const bool known = columns.size() == 1 || fullest + weightless == block.rows;
  tally.used += known ? fullest : count_used(block, columns);
  tally.weightless += weightless;
  tally.seen += block.rows;
}

}  // namespace

void ColumnTally::merge(const ColumnTally& other) {
  present += other.present;
  out_of_bounds += other.out_of_bounds;
  if (other.present == 0) return;
  min = std::min(min, other.min);
  max = std::max(max, other.max);
  weight += other.weight;
  mean = std::clamp(mean + (other.mean - mean) * (other.weight / weight), min, max);
  whole = whole && other.whole;
}

void Tally::merge(const Tally& other) {
  seen += other.seen;
  used += other.used;
  weightless += other.weightless;
  columns.resize(std::max(columns.size(), other.columns.size()));
  for (std::size_t j = 0; j < other.columns.size(); ++j) columns[j].merge(other.columns[j]);
}

Tally tally_of(const Batch& rows, std::span<const ColumnSpec> columns) {
  Tally total{.columns = std::vector<ColumnTally>(columns.size())};
  const auto count = [&](std::size_t begin, std::size_t end) {
    Tally tally = total;
    BlockReader(rows).for_each(
        begin, end, [&](const Block& block, std::size_t) { add(tally, block, columns); });
    return tally;
  };
  for (const Tally& slice : map_slices(rows.rows, 32 * block_rows, count)) total.merge(slice);
  return total;
}

}  // namespace densketch
#endif
