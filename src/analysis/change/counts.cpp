#include "analysis/change/counts.h"

#include <algorithm>

#include "analysis/change/kernels.h"

namespace densketch::change {

Counts::Counts(const Layout& layout)
    : cells(layout.cells(), 0), missing(layout.rulers().size()), values(missing.size()) {}

void Counts::merge(const Counts& other, double kept) {
  rows = kept * rows + other.rows;
  pace = {kept * pace.rows + other.pace.rows, kept * pace.seconds + other.pace.seconds,
          other.pace.error};
  fade_and_add(cells.data(), cells.size(), static_cast<float>(kept), other.cells.data());
  for (std::size_t j = 0; j < values.size(); ++j) {
    missing[j] = kept * missing[j] + other.missing[j];
    values[j].scale(kept);
    values[j].merge(other.values[j]);
  }
}

void Counts::scale(double factor) {
  rows *= factor;
  pace = {factor * pace.rows, factor * pace.seconds, pace.error};
  for (float& cell : cells) cell *= static_cast<float>(factor);
  for (double& gaps : missing) gaps *= factor;
  for (Frequent& frequent : values) frequent.scale(factor);
}

void Counts::forget(const Layout& layout, std::size_t column) {
  for (const Panel& panel : layout.panels()) {
    if (panel.involves(column) && !panel.is_hashed()) std::ranges::fill(of(panel), 0);
  }
}

bool Counts::fits(const Layout& layout) const {
  return cells.size() == layout.cells() && missing.size() == layout.rulers().size() &&
         values.size() == missing.size() &&
         (leeway.is_none() || leeway.columns.size() == missing.size());
}

}  // namespace densketch::change
