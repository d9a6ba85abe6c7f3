#include "analysis/points.h"

#include <algorithm>
#include <cmath>

#include "base/numbers.h"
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

struct Standardiser {
  const double* values = nullptr;
  double mean = 0;
  /// 0 for a constant column.
  double deviation = 0;
};

Standardiser standardiser_of(std::span<const double> column) {
  // In units of the range, so that squares neither overflow nor vanish.
  const auto [least, most] = std::ranges::minmax(column);
  if (most - least < 1e-300) return {};
  const double per_range = 1 / (most - least);
  double sum = 0;
  double squares = 0;
  for (const double value : column) {
    const double scaled = (value - column[0]) * per_range;
    sum += scaled;
    squares += scaled * scaled;
  }
  const double mean = sum / real(column.size());
  return {column.data(), column[0] + mean / per_range,
          std::sqrt(squares / real(column.size()) - mean * mean) / per_range};
}

}  // namespace

void fill_gaps(Rows& rows) {
  const auto is_gap = [](double value) { return !(std::abs(value) <= max_value); };
  for (std::vector<double>& column : rows.columns) {
    if (std::ranges::none_of(column, is_gap)) continue;
    std::vector<double> present = column;
    std::erase_if(present, is_gap);
    std::ranges::replace_if(column, is_gap, median_of(std::move(present), 0.0));
  }
}

Points::Points(const Rows& rows, std::size_t count, std::span<const std::uint32_t> labels)
    : labels_(labels.begin(), labels.end()) {
  labels_.resize(count);
  std::vector<Standardiser> columns(rows.columns.size());
  for_each_task(columns.size(),
                [&](std::size_t j) { columns[j] = standardiser_of(rows.columns[j]); });
  std::erase_if(columns, [](const Standardiser& column) { return !(column.deviation > 0); });
  width_ = columns.size();
  values_.resize(count * width_);
  for_ranges(count, 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      for (std::size_t j = 0; j < width_; ++j) {
        const Standardiser& column = columns[j];
        values_[i * width_ + j] =
            static_cast<float>((column.values[i] - column.mean) / column.deviation);
      }
    }
  });

  std::vector<float> distances;
  for (std::size_t i = 1; i < count && i <= distance_pairs; ++i) {
    if (const float squared = squared_distance(i - 1, i); squared > 0) distances.push_back(squared);
  }
  // Where most rows all but coincide, the others must not be sent past a float's range.
  const float scale = 1 / std::sqrt(std::max(median_of(std::move(distances), 1.0F), 1e-8F));
  for (float& value : values_) value *= scale;
}

float Points::squared_distance(std::size_t a, std::size_t b) const {
  float sum = 0;
  for (std::size_t j = 0; j < width_; ++j) {
    const float difference = (*this)[a][j] - (*this)[b][j];
    sum += difference * difference;
  }
  return sum;
}

}  // namespace densketch
