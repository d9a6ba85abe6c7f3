#include "analysis/points.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/numbers.h"
#include "base/random.h"
#include "base/threads.h"
#include "summary/block.h"

namespace densketch {
namespace {

/// The pairs of rows that the median distance is taken from.
constexpr std::size_t distance_pairs = 1001;

template <class T>
T median_of(std::vector<T> values, T otherwise) {
  if (values.empty()) return otherwise;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

/// Empty for a constant column. It overwrites the values.
Buffer<float> standardised(std::span<double> column) {
  Eigen::Map<Eigen::ArrayXd> values(column.data(), std::ssize(column));
  // In units of the farthest from the mean, so that squares neither overflow nor vanish.
  values -= column[0] + (values - column[0]).mean();
  const double reach = values.abs().maxCoeff();
  if (reach < 1e-300) return {};
  const double deviation = reach * std::sqrt((values * (1 / reach)).square().mean());
  Buffer<float> result(round_up(column.size(), max_lanes));
  Eigen::Map<Eigen::ArrayXf> floats(result.data(), std::ssize(result));
  floats.head(values.size()) = (values * (1 / deviation)).cast<float>();
  floats.tail(floats.size() - values.size()) = 0;
  return result;
}

float median_distance(std::span<const Buffer<float>> columns, std::size_t rows) {
  Random random(0, 0);
  std::vector<float> squares;
  for (std::size_t pair = 0; pair < distance_pairs; ++pair) {
    const std::size_t a = random.below(static_cast<std::uint32_t>(rows));
    const std::size_t b = random.below(static_cast<std::uint32_t>(rows));
    float square = 0;
    for (const auto& column : columns) square += (column[a] - column[b]) * (column[a] - column[b]);
    if (square > 0) squares.push_back(square);
  }
  // Where most rows all but coincide, the others must not be sent past a float's range.
  return std::sqrt(std::max(median_of(std::move(squares), 1.0F), 1e-8F));
}

}  // namespace

void fill_gaps(std::span<double> column) {
  const auto is_gap = [](double value) { return !(std::abs(value) <= max_value); };
  if (std::ranges::none_of(column, is_gap)) return;
  std::vector<double> present(column.begin(), column.end());
  std::erase_if(present, is_gap);
  std::ranges::replace_if(column, is_gap, median_of(std::move(present), 0.0));
}

Points::Points(const Batch& rows, std::span<const std::uint32_t> labels)
    : labels_(rows.rows), columns_(rows.columns.size()) {
  std::unordered_map<std::uint32_t, std::uint32_t> numbers;
  std::ranges::transform(labels, labels_.begin(), [&](std::uint32_t code) {
    return numbers.try_emplace(code, numbers.size()).first->second;
  });

  for_ranges(width(), 1, [&](std::size_t begin, std::size_t end) {
    Buffer<double> values(size());
    for (std::size_t j = begin; j < end; ++j) {
      convert(rows.columns[j], 0, size(), values.data());
      fill_gaps(values);
      columns_[j] = standardised(values);
    }
  });
  std::erase_if(columns_, [](const Buffer<float>& column) { return column.empty(); });

  const float scale = 1 / median_distance(columns_, size());
  rows_.resize(size() * width());
  radii_.resize(size());
  for_ranges(size(), 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      float square = 0;
      for (std::size_t j = 0; j < width(); ++j) {
        const float value = columns_[j][i] *= scale;
        rows_[i * width() + j] = value;
        square += value * value;
      }
      radii_[i] = std::sqrt(square);
    }
  });
}

}  // namespace densketch
