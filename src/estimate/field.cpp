#include "estimate/field.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace densketch {

Field::Field(std::vector<std::size_t> extents)
    : shape(std::move(extents)),
      values(std::reduce(shape.begin(), shape.end(), std::size_t{1}, std::multiplies())) {}

std::size_t Field::stride(std::size_t dimension) const {
  const auto later = std::span(shape).subspan(dimension + 1);
  return std::reduce(later.begin(), later.end(), std::size_t{1}, std::multiplies());
}

std::vector<double> Field::projection(std::size_t dimension) const {
  if (rank() == 1) return {values.begin(), values.end()};
  const std::size_t slab = stride(0);
  if (dimension == 0) {
    std::vector<double> totals(shape[0]);
    for_ranges(totals.size(), 1 + parallel_grain / slab, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i)
        totals[i] = totals_of({&values[i * slab], slab}).sum;
    });
    return totals;
  }
  Field rest({shape.begin() + 1, shape.end()});
  for_ranges(slab, 1 + parallel_grain / shape[0], [&](std::size_t begin, std::size_t end) {
    std::copy(values.data() + begin, values.data() + end, &rest.values[begin]);
    for (std::size_t first = slab; first < size(); first += slab) {
      for (std::size_t i = begin; i < end; ++i) rest.values[i] += values[first + i];
    }
  });
  return rest.projection(dimension - 1);
}

void Field::scale_along(std::size_t dimension, std::span<const double> factors) {
  // The factors for one slab of the first dimension, so that the inner loop is long.
  const std::size_t slab = stride(0);
  const std::size_t run = stride(dimension);
  std::vector<float> pattern(slab, 1);
  for (std::size_t first = 0; dimension > 0 && first < slab;) {
    for (const double factor : factors) {
      std::fill_n(&pattern[first], run, static_cast<float>(factor));
      first += run;
    }
  }
  for_ranges(shape[0], 1 + parallel_grain / slab, [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) {
      const float factor = dimension == 0 ? static_cast<float>(factors[index]) : 1;
      for (std::size_t i = 0; i < slab; ++i) values[index * slab + i] *= factor * pattern[i];
    }
  });
}

}  // namespace densketch
