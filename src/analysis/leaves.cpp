#include "analysis/leaves.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "base/sort.h"
#include "base/threads.h"

namespace densketch {
namespace {

/// Leaves smaller than this do not lower the error.
constexpr std::size_t leaf_rows = 512;

/// The first is of an even number of rows.
std::array<RowList, 2> branches_of(RowList rows) {
  const std::size_t middle = rows.size() / 4 * 2;
  return {rows.first(middle), rows.subspan(middle)};
}

/// Each row's place along the coordinate in which these rows vary most. That is a column, or the
/// distance from the centre: cuts along columns would scatter a heavy tail over every leaf.
std::span<const float> widest_coordinate(const Points& points, RowList rows) {
  const std::size_t every = std::max<std::size_t>(1, rows.size() / 128);
  const auto spread_of = [&](std::span<const float> values) {
    float count = 0;
    float sum = 0;
    float squares = 0;
    for (std::size_t i = 0; i < rows.size(); i += every, count += 1) {
      const float offset = values[rows[i]] - values[rows[0]];
      sum += offset;
      squares += offset * offset;
    }
    return std::pair(squares - sum * sum / count, values);
  };
  auto widest = spread_of(points.radii());
  for (std::size_t j = 0; j < points.width(); ++j) {
    if (const auto next = spread_of(points.column(j)); next.first >= widest.first) widest = next;
  }
  return widest.second;
}

/// An integer that sorts as the float does.
std::uint32_t sortable(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  return (bits >> 31) != 0 ? ~bits : bits | 1U << 31;
}

/// It is stable. `scratch` has an entry for each row, or more.
template <class Key>
void sort_rows(RowList rows, std::span<std::uint64_t> scratch, Key key_of) {
  const std::span<std::uint64_t> keys = scratch.first(rows.size());
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = std::uint64_t{key_of(rows[i])} << 32 | i;
  sort_keys(keys);
  for (std::uint64_t& key : keys) key = rows[static_cast<std::uint32_t>(key)];
  std::ranges::copy(keys, rows.begin());
}

/// The rows are in the order of their classes, and stay so.
void grow_tree(const Points& points, RowList rows, std::span<std::uint64_t> keys) {
  if (rows.size() <= leaf_rows) return;
  const std::span<const float> column = widest_coordinate(points, rows);
  const auto label_of = [&](std::uint32_t row) { return points.label(row); };
  for (auto first = rows.begin(); first != rows.end();) {
    const auto last = std::ranges::upper_bound(first, rows.end(), label_of(*first), {}, label_of);
    sort_rows({first, last}, keys, [&](std::uint32_t row) { return sortable(column[row]); });
    first = last;
  }
  const std::array branches = branches_of(rows);
  for_ranges(2, rows.size() > 4 * leaf_rows ? 1 : 2, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      grow_tree(points, branches[i], keys.subspan(i * branches[0].size()));
  });
}

void list_blocks(RowList rows, std::size_t most, std::vector<RowList>& blocks) {
  if (rows.size() <= most) {
    blocks.push_back(rows);
    return;
  }
  for (const RowList branch : branches_of(rows)) list_blocks(branch, most, blocks);
}

}  // namespace

void sort_into_leaves(const Points& points, RowList rows, Random& random) {
  // Equal rows are halved by one pattern, which must not line up with their places in the stream.
  for (auto left = static_cast<std::uint32_t>(rows.size()); left > 1; --left)
    std::swap(rows[left - 1], rows[random.below(left)]);
  Buffer<std::uint64_t> keys(rows.size());
  const auto label_of = [&](std::uint32_t row) { return points.label(row); };
  if (!std::ranges::is_sorted(rows, {}, label_of)) sort_rows(rows, keys, label_of);
  grow_tree(points, rows, keys);
}

std::vector<RowList> blocks_of(RowList rows, std::size_t most) {
  std::vector<RowList> blocks;
  list_blocks(rows, most, blocks);
  return blocks;
}

}  // namespace densketch
