#include "summary/rows.h"

#include "summary/block.h"

namespace densketch {

Batch Rows::batch() const {
  Batch batch{.rows = size()};
  for (const auto& column : columns) batch.columns.push_back({.data = column.data()});
  if (!weights.empty()) batch.weights = Column{.data = weights.data()};
  return batch;
}

template <class Copy>
void Rows::extend(const Batch& rows, std::size_t count, Copy copy) {
  if (count == 0) return;
  const std::size_t old = size();
  for (std::size_t j = 0; j < columns.size(); ++j) {
    columns[j].resize(old + count);
    copy(rows.columns[j], &columns[j][old]);
  }
  if (rows.weights || !weights.empty()) weights.resize(old + count, 1.0);
  if (rows.weights) copy(*rows.weights, &weights[old]);
}

void Rows::append(const Batch& rows) {
  extend(rows, rows.rows,
         [&](const Column& source, double* out) { convert(source, 0, rows.rows, out); });
}

void Rows::append(const Batch& rows, std::span<const std::size_t> picked) {
  extend(rows, picked.size(),
         [&](const Column& source, double* out) { convert(source, picked, out); });
}

Rows Rows::picked(std::span<const std::size_t> rows) const {
  Rows some(columns.size());
  some.append(batch(), rows);
  return some;
}

std::vector<std::size_t> Rows::scale(double factor, double least) {
  weights.resize(size(), 1.0);
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < size(); ++i) {
    weights[i] *= factor;
    if (weights[i] >= least) kept.push_back(i);
  }
  if (kept.size() < size()) *this = picked(kept);
  return kept;
}

void Rows::clear() { *this = Rows(columns.size()); }

}  // namespace densketch
