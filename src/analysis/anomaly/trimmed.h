#pragma once

#include <span>
#include <vector>

#include "analysis/anomaly/column.h"
#include "estimate/mixture/gaussians.h"
#include "summary/rows.h"

namespace densketch::anomaly {

struct TrimmedMixture {
  Gaussians gaussians;
  /// For each component, the share of it that each row makes up.
  std::vector<std::vector<double>> shares;
};

/// A coarse mixture of the likelier rows. A plain one would give a crowd of anomalies a component
/// of its own. The rows are standardised and complete, and their weights positive.
TrimmedMixture fit_trimmed(const Rows& rows, std::span<const ColumnModel> columns);

}  // namespace densketch::anomaly
