#include "estimate/mixture/pooled.h"

#include <algorithm>

#include "estimate/mixture/fit.h"

namespace densketch {

Rows rows_for_mixture(Rows rows, const Summary& summary, Bases bases, std::uint64_t seed) {
  const std::size_t width = bases.size();
  std::vector<Dimension> dimensions;
  for (const Grid& grid : summary.marginals()) dimensions.push_back(grid.frame().dimensions[0]);
  const std::vector<std::size_t> complete = complete_rows(rows, dimensions);
  const std::size_t enough = rows_per_parameter * parameter_count(Covariance::full, 1, width);
  if (complete.size() < rows.size() && complete.size() >= std::min(enough, 1 + rows.size() / 2)) {
    rows = rows.picked(complete);
  }

  for_each_task(width, [&](std::size_t j) {
    const Dimension& dimension = dimensions[j];
    const double step = dimension.ties.step;
    const Interval bounds = dimension.usable;
    Random random(~seed, j);
    for (double& value : rows.columns[j]) {
      if (!bounds.contains(value)) value = bases[j].quantile(random.uniform());
      const double share = random.uniform();
      value = step > 0 ? std::lerp(std::max(value - step / 2, bounds.low),
                                   std::min(value + step / 2, bounds.high), share)
                       : bases[j].turned(value, share);
    }
  });
  return rows;
}

}  // namespace densketch
