#include "analysis/thinning.h"

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "analysis/halving.h"
#include "base/sort.h"

#include "base/threads.h"

namespace densketch {
namespace {

/// Leaves smaller than this do not lower the error.
constexpr std::size_t leaf_rows = 512;

/// A block's cost a row grows with its size, and its error falls. The last halvings add most of
/// the error and have the fewest rows, so they get the large blocks.
std::size_t block_size_for(std::size_t rows, std::size_t sample_size) {
  if (rows <= 2048) return 1024;
  if (rows <= std::max<std::size_t>(4 * sample_size, 4096)) return 512;
  return rows <= 16 * sample_size ? 128 : 32;
}

using RowList = std::span<std::uint32_t>;

/// Where a range of rows is split, so that the first part is even.
std::size_t middle_of(std::size_t count) { return count / 4 * 2; }

std::size_t widest_column(const Points& points, RowList rows) {
  const std::size_t every = std::max<std::size_t>(1, rows.size() / 128);
  std::vector<float> sums(points.width());
  std::vector<float> squares(points.width());
  float count = 0;
  for (std::size_t i = 0; i < rows.size(); i += every, count += 1) {
    for (std::size_t j = 0; j < points.width(); ++j) {
      const float offset = points[rows[i]][j] - points[rows[0]][j];
      sums[j] += offset;
      squares[j] += offset * offset;
    }
  }
  for (std::size_t j = 0; j < points.width(); ++j) squares[j] -= sums[j] * sums[j] / count;
  return static_cast<std::size_t>(std::ranges::max_element(squares) - squares.begin());
}

/// An integer that sorts as the float does.
std::uint32_t sortable(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  return (bits >> 31) != 0 ? ~bits : bits | 1U << 31;
}

/// Orders the rows as the leaves of a k-d tree, classes first. Any run of them is then compact, and
/// stays so as they are halved.
void sort_into_leaves(const Points& points, RowList rows) {
  if (rows.size() <= leaf_rows) return;
  const std::size_t middle = middle_of(rows.size());
  {
    const bool one_class = std::ranges::all_of(
        rows, [&](std::uint32_t row) { return points.label(row) == points.label(rows[0]); });
    const std::size_t column = widest_column(points, rows);
    std::vector<std::uint64_t> keys(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::uint32_t value = points.width() > 0 ? sortable(points[rows[i]][column]) : 0;
      keys[i] = std::uint64_t{value} << 32 | rows[i];
    }
    sort_keys(keys);
    std::ranges::transform(keys, rows.begin(),
                           [](auto key) { return static_cast<std::uint32_t>(key); });
    if (!one_class)
      std::ranges::stable_sort(rows, {}, [&](std::uint32_t row) { return points.label(row); });
  }
  const std::array parts = {rows.first(middle), rows.subspan(middle)};
  for_ranges(2, rows.size() > 4 * leaf_rows ? 1 : 2, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) sort_into_leaves(points, parts[i]);
  });
}

void list_blocks(RowList rows, std::size_t most, std::vector<RowList>& blocks) {
  if (rows.size() <= most) {
    blocks.push_back(rows);
    return;
  }
  list_blocks(rows.first(middle_of(rows.size())), most, blocks);
  list_blocks(rows.subspan(middle_of(rows.size())), most, blocks);
}

/// Two halves of an even number of rows, each in the same order as the rows.
std::array<std::vector<std::uint32_t>, 2> halve(const Points& points, RowList rows,
                                                std::size_t block_size, std::uint64_t seed) {
  std::vector<RowList> blocks;
  list_blocks(rows, block_size, blocks);
  std::array<std::vector<std::uint32_t>, 2> halves;
  halves.fill(std::vector<std::uint32_t>(rows.size() / 2));
  for_ranges(blocks.size(), 1, [&](std::size_t begin, std::size_t end) {
    Halver halver;
    for (std::size_t b = begin; b < end; ++b) {
      for (std::size_t i = 0; b + 1 < end && i < blocks[b + 1].size(); ++i) {
        __builtin_prefetch(points[blocks[b + 1][i]].data());
      }
      const std::span<const float> signs = halver.signs_for(points, blocks[b]);
      const bool coin = Random(seed, b).below(2) == 1;
      std::array<std::size_t, 2> next;
      next.fill(static_cast<std::size_t>(blocks[b].data() - rows.data()) / 2);
      for (std::size_t i = 0; i < signs.size(); ++i) {
        const std::size_t half = (signs[i] > 0) == coin ? 0 : 1;
        halves[half][next[half]++] = blocks[b][i];
      }
    }
  });
  return halves;
}

/// Picks `count` rows as a sum of halves, quarters, eighths and so on. `sample_size` is the size of
/// the final sample.
std::vector<std::uint32_t> pick(const Points& points, std::vector<std::uint32_t> rows,
                                std::size_t count, std::size_t sample_size,
                                std::size_t largest_block, Random& random) {
  std::vector<std::uint32_t> picked;
  for (std::size_t wanted = count; wanted > 0; wanted = count - picked.size()) {
    const auto size = static_cast<std::uint32_t>(rows.size());
    if (wanted == size) {
      picked.insert(picked.end(), rows.begin(), rows.end());
    } else if (size % 2 == 1) {
      const auto odd = rows.begin() + random.below(size);
      if (random.below(size) < wanted) picked.push_back(*odd);
      rows.erase(odd);
    } else {
      const std::size_t block_size = std::min(block_size_for(size, sample_size), largest_block);
      auto [first, second] = halve(points, rows, block_size, random.bits());
      if (wanted >= first.size()) picked.insert(picked.end(), first.begin(), first.end());
      rows = std::move(second);
    }
  }
  return picked;
}

}  // namespace

std::vector<std::uint32_t> thin(const Points& points, std::vector<std::uint32_t> rows,
                                std::size_t count, Random random, std::size_t largest_block) {
  sort_into_leaves(points, rows);
  // The last terms of a sum are a few rows each, and cannot be balanced. So they are spent on
  // reaching a power of two times the count, where they weigh little, and only halves remain.
  const std::size_t round_count = count * std::bit_floor(rows.size() / count);
  if (round_count < rows.size()) {
    std::vector<std::uint32_t> kept = pick(points, rows, round_count, count, largest_block, random);
    std::ranges::sort(kept);
    std::erase_if(rows, [&](std::uint32_t row) { return !std::ranges::binary_search(kept, row); });
  }
  return pick(points, std::move(rows), count, count, largest_block, random);
}

}  // namespace densketch
