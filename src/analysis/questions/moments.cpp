#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/questions/questions.h"

namespace densketch {
namespace {

/// Quantiles are taken at levels that are evenly spaced in log odds, out to this far, so that heavy
/// tails are followed.
constexpr std::size_t levels = 1 << 14;
constexpr double farthest_log_odds = 22;
/// The values that are drawn for the correlations, and the most rows.
constexpr std::size_t drawn_values = 1 << 22;
constexpr std::size_t most_draws = 1 << 18;

void add_moments(const Marginal& marginal, std::size_t column, Moments& moments) {
  const auto level = [](double step) {
    return 1 / (1 + std::exp(farthest_log_odds * (1 - 2 * step / levels)));
  };
  std::vector<double> values(levels);
  std::vector<double> masses(levels);
  for (std::size_t i = 0; i < levels; ++i) {
    values[i] = marginal.quantile(level(real(i) + 0.5));
    masses[i] = level(real(i) + 1) - level(real(i));
  }
  // In units of the range, since fourth powers of the values might overflow.
  const double median = values[levels / 2];
  const double range = values.back() - values.front();
  const auto moment = [&](double centre, int power) {
    double sum = 0;
    for (std::size_t i = 0; i < levels && range > 0; ++i) {
      double term = masses[i];
      for (int k = 0; k < power; ++k) term *= (values[i] - centre) / range;
      sum += term;
    }
    return sum;
  };
  const double mean = median + range * moment(median, 1);
  const double variance = moment(mean, 2);
  moments.mean[column] = mean;
  moments.variance[column] = variance * range * range;
  moments.skewness[column] = moment(mean, 3) / std::pow(variance, 1.5);
  moments.excess_kurtosis[column] = moment(mean, 4) / (variance * variance) - 3;
}

/// Each column of some draws, centred and scaled to length 1.
std::vector<std::vector<double>> standard_draws(const Model& model) {
  const std::size_t width = model.rank();
  const std::size_t count = std::min(most_draws, drawn_values / width);
  std::vector<double> rows(count * width);
  model.draw({.even = true}, rows);
  std::vector columns(width, std::vector<double>(count));
  for_each_task(width, [&](std::size_t j) {
    std::vector<double>& x = columns[j];
    for (std::size_t i = 0; i < count; ++i) x[i] = rows[i * width + j];
    const auto [least, most] = std::ranges::minmax(x);
    for (double& value : x) value = least < most ? (value - least) / (most - least) : 0;
    const double mean = std::reduce(x.begin(), x.end()) / real(count);
    for (double& value : x) value -= mean;
    const double length = std::sqrt(std::transform_reduce(x.begin(), x.end(), x.begin(), 0.0));
    for (double& value : x) value = length > 0 ? value / length : 0;
  });
  return columns;
}

}  // namespace

Moments moments_of(const Model& model) {
  const std::size_t width = model.rank();
  const std::vector<double> each(width);
  Moments moments{each, each, each, each, std::vector<double>(width * width)};
  for_each_task(width, [&](std::size_t j) { add_moments(model.column(j), j, moments); });
  const auto draws = width > 1 ? standard_draws(model) : std::vector<std::vector<double>>();
  for_each_task(width, [&](std::size_t j) {
    moments.covariance[j * width + j] = moments.variance[j];
    for (std::size_t k = 0; k < j; ++k) {
      const double correlation =
          std::transform_reduce(draws[j].begin(), draws[j].end(), draws[k].begin(), 0.0);
      moments.covariance[j * width + k] = moments.covariance[k * width + j] =
          correlation * std::sqrt(moments.variance[j]) * std::sqrt(moments.variance[k]);
    }
  });
  return moments;
}

}  // namespace densketch
