#include "estimate/law.h"

#include <algorithm>

#include "densketch/error.h"

namespace densketch {

void throw_impossible_conditions() {
  throw Error("the conditions have probability zero, so nothing can be said given them");
}

void evaluate_blocks(const Batch& points, double* out,
                     const std::function<void(const Block&, double*)>& evaluate) {
  for_ranges(points.rows, 8 * block_rows, [&](std::size_t begin, std::size_t end) {
    BlockArray<double> densities{};
    BlockReader(points).for_each(begin, end, [&](const Block& block, std::size_t first) {
      evaluate(block, densities.data());
      std::copy_n(densities.begin(), block.rows, out + first);
    });
  });
}

void multiply(double* densities, const double* factors, std::size_t count, Scale scale) {
  if (scale == Scale::log) {
    for (std::size_t i = 0; i < count; ++i) densities[i] += factors[i];
  } else {
    for (std::size_t i = 0; i < count; ++i) densities[i] *= factors[i];
  }
}

std::size_t cells_of(const Axes& edges, std::size_t first) {
  std::size_t cells = 1;
  for (std::size_t j = first; j < edges.size(); ++j) cells *= edges[j].size() - 1;
  return cells;
}

}  // namespace densketch
