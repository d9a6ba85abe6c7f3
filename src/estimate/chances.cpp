#include "estimate/chances.h"

#include <algorithm>

#include "base/numbers.h"
#include "base/threads.h"

namespace densketch {

Chances::Chances(std::uint64_t seed, std::uint64_t first, std::size_t count) : wanted_(count) {
  count = round_up(count, max_lanes);
  streams_.reserve(count);
  for (std::size_t i = 0; i < count; ++i) streams_.emplace_back(seed, first + i);
}

void draw_rows(std::uint64_t seed, std::uint64_t first, std::size_t width, std::span<double> rows,
               const std::function<void(std::size_t, Chances&, DrawnBlock)>& draw) {
  for_ranges(rows.size() / width, 4 * block_rows, [&](std::size_t begin, std::size_t end) {
    Buffer<BlockArray<double>> block(width);
    for (; begin < end; begin += block_rows) {
      const std::size_t count = std::min(block_rows, end - begin);
      Chances chances(seed, first + begin, count);
      draw(begin, chances, block);
      for (std::size_t j = 0; j < width; ++j) {
        for (std::size_t i = 0; i < count; ++i) rows[(begin + i) * width + j] = block[j][i];
      }
    }
  });
}

}  // namespace densketch
