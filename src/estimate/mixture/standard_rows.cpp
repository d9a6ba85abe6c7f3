#include "estimate/mixture/standard_rows.h"

#include <cmath>
#include <numeric>

#include "base/numbers.h"
#include "base/sort.h"
#include "base/threads.h"
#include "summary/block.h"

namespace densketch {
namespace {

/// Quartiles are read from about this many rows.
constexpr std::size_t quartile_rows = 4096;
/// The distance between a normal distribution's quartiles, in deviations.
constexpr double normal_quartile_gap = 1.349;
/// The inverse of a scale must be finite.
constexpr double least_scale = 1e-300;
/// From here on every double is a whole number, so being one means nothing.
constexpr double largest_count = 0x1p52;

std::vector<std::size_t> weighted_rows(const Batch& rows) {
  std::vector<std::size_t> picked(rows.rows);
  std::iota(picked.begin(), picked.end(), std::size_t{0});
  if (rows.weights) {
    std::erase_if(picked, [&](std::size_t row) { return !(value_at(*rows.weights, row) > 0); });
  }
  return picked;
}

}  // namespace

double standard_covariance(double covariance, Unit first, Unit second) {
  constexpr double largest = Unit::farthest * Unit::farthest;
  return std::clamp(covariance / first.scale / second.scale, -largest, largest);
}

double log_volume(std::span<const Unit> units) {
  double sum = 0;
  for (const Unit& unit : units) sum += std::log(unit.scale);
  return sum;
}

template <class Visit>
void StandardRows::for_each_value(std::size_t column, Visit visit) {
  for (std::size_t i = 0; i < chunks(); ++i) {
    for (double& value : std::span(&values_[place(i * chunk_rows, column)], rows_in(i))) {
      visit(value);
    }
  }
}

StandardRows::StandardRows(std::size_t size, std::vector<Unit> units)
    : size_(size),
      units_(std::move(units)),
      total_weight_(real(size)),
      values_(chunks() * (width() + 1) * chunk_rows, 0.0) {
  for_each_value(width(), [](double& weight) { weight = 1; });
}

StandardRows::StandardRows(const Batch& rows, bool isotropic) {
  const std::vector<std::size_t> picked = weighted_rows(rows);
  *this = StandardRows(picked.size(), std::vector<Unit>(rows.columns.size()));
  for_ranges(chunks(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const auto part = std::span(picked).subspan(i * chunk_rows, rows_in(i));
      for (std::size_t j = 0; j < width(); ++j) {
        convert(rows.columns[j], part, &values_[place(i * chunk_rows, j)]);
      }
      if (rows.weights) convert(*rows.weights, part, &values_[place(i * chunk_rows, width())]);
    }
  });
  if (rows.weights) scale_weights();

  for_each_task(width(), [&](std::size_t j) { units_[j] = unit_of(j); });
  const double widest = std::ranges::max(units_, {}, &Unit::scale).scale;
  for_each_task(width(), [&](std::size_t j) {
    if (isotropic) units_[j].scale = widest;
    for_each_value(j, [unit = units_[j]](double& value) { value = unit.standard(value); });
  });
}

Unit StandardRows::unit_of(std::size_t column) {
  // Quartiles, so that an outlier does not crush the other rows into a point.
  std::vector<double> sorted;
  for (std::size_t row = 0; row < size_; row += 1 + size_ / quartile_rows) {
    sorted.push_back(values_[place(row, column)]);
  }
  sort_values(sorted);
  const std::size_t last = sorted.size() - 1;
  const double lower = sorted[last / 4];
  const double upper = sorted[last - last / 4];
  const double centre = std::midpoint(lower, upper);
  if (lower < upper) return {centre, std::max((upper - lower) / normal_quartile_gap, least_scale)};

  double distance = 0;
  for_each_value(column, [&](double x) { distance += std::abs(x - centre) / real(size_); });
  const double size = centre == 0 ? 1 : std::abs(centre);
  return {centre, std::max(distance > 0 ? distance : size, least_scale)};
}

void StandardRows::scale_weights() {
  double heaviest = 0;
  bool counts = true;
  for_each_value(width(), [&](double weight) {
    heaviest = std::max(heaviest, weight);
    counts = counts && weight == std::floor(weight) && weight < largest_count;
  });
  double sum = 0;
  double squares = 0;
  for_each_value(width(), [&](double& weight) {
    weight /= heaviest;
    sum += weight;
    squares += weight * weight;
  });
  const double factor = counts ? heaviest : sum / squares;
  for_each_value(width(), [&](double& weight) { weight *= factor; });
  total_weight_ = sum * factor;
}

StandardRows StandardRows::sample(std::size_t count, Random random) const {
  StandardRows drawn(count, units_);
  std::size_t row = 0;
  double passed = weight(0);
  for (std::size_t i = 0; i < count; ++i) {
    const double target = (real(i) + random.uniform()) / real(count) * total_weight_;
    while (passed < target && row + 1 < size_) passed += weight(++row);
    for (std::size_t j = 0; j < width(); ++j) drawn.values_[place(i, j)] = values_[place(row, j)];
  }
  return drawn;
}

std::vector<double> StandardRows::row(std::size_t index) const {
  std::vector<double> values(width());
  for (std::size_t j = 0; j < width(); ++j) values[j] = values_[place(index, j)];
  return values;
}

}  // namespace densketch
