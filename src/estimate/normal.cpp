#include "estimate/normal.h"

#include <algorithm>
#include <boost/math/special_functions/erf.hpp>

#include "estimate/spline.h"

namespace densketch {
namespace {

/// A tail's quantile is nearly linear in its depth, sqrt(-2 log p), so a short spline holds it.
constexpr double least_tail = 1e-12;
constexpr double first_depth = 1.1;
constexpr double depth_step = 1.0 / 80;

constexpr double score_step = farthest_score / 500;

using Table = std::array<double, 512>;

/// The spline through a function of the position.
Table table_of(double (*at)(double)) {
  Table coefficients{};
  for (std::size_t i = 0; i < coefficients.size(); ++i) {
    // The second difference undoes the smoothing of a cubic B-spline.
    const double node = real(i) - 1;
    coefficients[i] = (8 * at(node) - at(node - 1) - at(node + 1)) / 6;
  }
  return coefficients;
}

}  // namespace

double normal_quantile(double p) {
  using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  if (!(p > 0 && p < 1)) return p > 0 ? infinity : -infinity;
  return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * p, InDouble());
}

void take_normal_quantiles(double* values, std::size_t count) {
  static const Table table = table_of([](double position) {
    const double depth = first_depth + position * depth_step;
    return -normal_quantile(std::exp(-depth * depth / 2));
  });
  count = round_up(count, max_lanes);
  BlockArray<double> places{};
  for (std::size_t i = 0; i < count; ++i) {
    places[i] = std::max(least_tail, std::min(values[i], 1 - values[i]));
  }
  take_logs(places.data(), count);
  for (std::size_t i = 0; i < count; ++i) {
    places[i] = (std::sqrt(-2 * places[i]) - first_depth) * (1 / depth_step);
  }
  spline_at(table.data(), places.data(), count, places.data());
  for (std::size_t i = 0; i < count; ++i) values[i] = std::copysign(places[i], values[i] - 0.5);
}

void take_normal_cdfs(double* values, std::size_t count) {
  static const Table tails =
      table_of([](double position) { return normal_cdf(-position * score_step); });
  count = round_up(count, max_lanes);
  BlockArray<double> places;
  for (std::size_t i = 0; i < count; ++i) {
    places[i] = std::min(farthest_score, std::abs(values[i])) * (1 / score_step);
  }
  spline_at(tails.data(), places.data(), count, places.data());
  for (std::size_t i = 0; i < count; ++i) values[i] = values[i] > 0 ? 1 - places[i] : places[i];
}

}  // namespace densketch
