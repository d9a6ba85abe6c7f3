#include "estimate/field.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace densketch {

namespace {

/// Calls `visit(start of a line of the halved lattice, start of that line in the whole one)`.
template <class Visit>
void for_each_halved_line(const Field& half, Visit visit) {
  const std::size_t length = half.shape.back();
  for (std::size_t line = 0; line * length < half.size(); ++line) {
    std::size_t start = 0;
    std::size_t stride = 2 * length;
    for (std::size_t j = half.rank() - 1, rest = line; j-- > 0; rest /= half.shape[j]) {
      start += 2 * (rest % half.shape[j]) * stride;
      stride *= 2 * half.shape[j];
    }
    visit(line * length, start);
  }
}

}  // namespace

Field halved(const float* values, std::span<const std::size_t> shape) {
  std::vector extents(shape.begin(), shape.end());
  for (std::size_t& extent : extents) extent /= 2;
  Field half(extents);
  for_each_halved_line(half, [&](std::size_t own, std::size_t whole) {
    for (std::size_t i = 0; i < extents.back(); ++i) half.values[own + i] = values[whole + 2 * i];
  });
  return half;
}

void spread(const Field& half, std::span<float> out) {
  generate(out, [](std::size_t) { return 0.0F; });
  const auto gain = static_cast<float>(1U << half.rank());
  for_each_halved_line(half, [&](std::size_t own, std::size_t whole) {
    for (std::size_t i = 0; i < half.shape.back(); ++i)
      out[whole + 2 * i] = gain * half.values[own + i];
  });
}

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
