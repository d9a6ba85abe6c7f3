#include "estimate/field.h"

#include <functional>
#include <numeric>

#include "estimate/filter.h"

namespace densketch {

Field::Field(std::vector<std::size_t> extents)
    : shape(std::move(extents)),
      values(std::reduce(shape.begin(), shape.end(), std::size_t{1}, std::multiplies())) {}

std::size_t Field::stride(std::size_t dimension) const {
  const auto later = std::span(shape).subspan(dimension + 1);
  return std::reduce(later.begin(), later.end(), std::size_t{1}, std::multiplies());
}

std::vector<double> Field::projection(std::size_t dimension) const {
  const std::size_t step = stride(dimension);
  // Adding whole layers first keeps the inner loop long, whatever the stride.
  const std::size_t layer = step * shape[dimension];
  std::vector<double> totals(shape[dimension], 0.0);
  if (step >= 256) {
    for_each_slab(dimension, [&](std::size_t index, std::size_t first) {
      totals[index] += moments_of({&values[first], step}).sum;
    });
    return totals;
  }
  std::vector<double> folded(layer, 0.0);
  for (std::size_t first = 0; first < size(); first += layer) {
    for (std::size_t i = 0; i < layer; ++i) folded[i] += values[first + i];
  }
  for (std::size_t i = 0; i < layer; ++i) totals[i / step] += folded[i];
  return totals;
}

void Field::scale_along(std::size_t dimension, std::span<const double> factors) {
  const std::size_t step = stride(dimension);
  if (step == 1) {
    const std::vector<float> line(factors.begin(), factors.end());
    for (std::size_t first = 0; first < size(); first += line.size()) {
      for (std::size_t i = 0; i < line.size(); ++i) values[first + i] *= line[i];
    }
    return;
  }
  for_each_slab(dimension, [&](std::size_t index, std::size_t first) {
    const auto factor = static_cast<float>(factors[index]);
    for (std::size_t i = first; i < first + step; ++i) values[i] *= factor;
  });
}

}  // namespace densketch
