#include "estimate/mixture/pooled.h"

#include <algorithm>

#include "estimate/mixture/fit.h"

namespace densketch {
namespace {

const Dimension& dimension_of(const Summary& summary, std::size_t column) {
  return summary.marginals()[column].frame().dimensions[0];
}

std::vector<std::size_t> complete_rows_of(const Summary& summary, const Rows& rows) {
  std::vector<std::size_t> complete;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    bool whole = true;
    for (std::size_t j = 0; j < rows.columns.size(); ++j) {
      whole = whole && dimension_of(summary, j).usable.contains(rows.columns[j][row]);
    }
    if (whole) complete.push_back(row);
  }
  return complete;
}

}  // namespace

Rows rows_for_mixture(const Summary& summary, std::span<const Marginal> marginals,
                      std::uint64_t seed) {
  const std::size_t width = marginals.size();
  Rows rows = summary.pool().weighted_rows();
  const std::vector<std::size_t> complete = complete_rows_of(summary, rows);
  const std::size_t enough = rows_per_parameter * parameter_count(Covariance::full, 1, width);
  if (complete.size() < rows.size() && complete.size() >= std::min(enough, 1 + rows.size() / 2)) {
    Rows kept(width);
    kept.append(rows.batch(), complete);
    rows = std::move(kept);
  }

  for (std::size_t j = 0; j < width; ++j) {
    const Dimension& dimension = dimension_of(summary, j);
    Random random(~seed, j);
    for (double& value : rows.columns[j]) {
      if (!dimension.usable.contains(value)) value = marginals[j].quantile(random.uniform());
      value += dimension.ties.step * (random.uniform() - 0.5);
    }
  }
  return rows;
}

}  // namespace densketch
