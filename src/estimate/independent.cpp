#include "estimate/independent.h"

#include <algorithm>

namespace densketch {

void Independent::evaluate(Bases bases, const Batch& points, Scale scale, double* out) {
  evaluate_blocks(points, out, [&](const Block& block, double* densities) {
    bases[0].density(block.columns[0], block.rows, scale, densities);
    BlockArray<double> factors;
    for (std::size_t j = 1; j < bases.size(); ++j) {
      bases[j].density(block.columns[j], block.rows, scale, factors.data());
      multiply(densities, factors.data(), block.rows, scale);
    }
  });
}

void Independent::masses(Bases bases, const Axes& edges, double* out) {
  const std::size_t cells = cells_of(edges);
  std::fill_n(out, cells, 1.0);
  for (std::size_t j = 0; j < bases.size(); ++j) {
    const std::size_t stride = cells_of(edges, j + 1);
    for (std::size_t i = 0; i < cells; ++i) {
      const double* cell = &edges[j][i / stride % (edges[j].size() - 1)];
      out[i] *= bases[j].integral(cell[1]) - bases[j].integral(cell[0]);
    }
  }
}

Drawer Independent::drawer(Bases bases) {
  return [bases](const double* leads, Chances& chances, DrawnBlock block) {
    std::copy_n(leads, chances.count(), block[0].begin());
    for (std::size_t j = 0; j < bases.size(); ++j) {
      if (j > 0) chances.next(block[j].data());
      bases[j].take_values_at(block[j].data(), chances.count());
    }
  };
}

}  // namespace densketch
