#include "analysis/thinning.h"

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "analysis/halving.h"
#include "analysis/leaves.h"
#include "base/threads.h"

namespace densketch {
namespace {

/// This few rows cost little, even in large blocks.
constexpr std::size_t cheap_rows = 4096;

/// A block's cost a row grows with its size, and its error falls. The last halvings add most of
/// the error and have the fewest rows, so they get the large blocks.
struct BlockSizes {
  std::size_t sample_size;
  std::size_t cheap;

  std::size_t operator()(std::size_t rows) const {
    if (rows <= 2 * sample_size) return 1024;
    if (rows <= std::max(4 * sample_size, cheap)) return 512;
    if (rows <= 8 * sample_size) return 256;
    return rows <= 16 * sample_size ? 128 : 32;
  }
};

/// Two halves of an even number of rows, each in the same order as the rows.
std::array<std::vector<std::uint32_t>, 2> halve(const Points& points, RowList rows,
                                                std::size_t block_size, std::uint64_t seed) {
  const std::vector<RowList> blocks = blocks_of(rows, block_size);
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

/// Picks `count` rows as a sum of halves, quarters, eighths and so on.
std::vector<std::uint32_t> pick(const Points& points, std::vector<std::uint32_t> rows,
                                std::size_t count, BlockSizes block_size, Random& random) {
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
      auto [first, second] = halve(points, rows, block_size(size), random.bits());
      if (wanted >= first.size()) picked.insert(picked.end(), first.begin(), first.end());
      rows = std::move(second);
    }
  }
  return picked;
}

}  // namespace

std::vector<std::uint32_t> thin(const Points& points, std::vector<std::uint32_t> rows,
                                std::size_t count, Random random) {
  // Where the points are thinned part by part, the parts share what is cheap.
  const BlockSizes sizes{count, cheap_rows * rows.size() / points.size()};
  sort_into_leaves(points, rows, random);
  // The last terms of a sum are a few rows each, and cannot be balanced. So they are spent on
  // reaching a power of two times the count, where they weigh little, and only halves remain.
  const std::size_t round_count = count * std::bit_floor(rows.size() / count);
  if (round_count < rows.size()) {
    std::vector<bool> is_kept(points.size());
    for (const std::uint32_t row : pick(points, rows, round_count, sizes, random))
      is_kept[row] = true;
    std::erase_if(rows, [&](std::uint32_t row) { return !is_kept[row]; });
  }
  return pick(points, std::move(rows), count, sizes, random);
}

}  // namespace densketch
