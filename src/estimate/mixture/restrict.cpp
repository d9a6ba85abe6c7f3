#include "estimate/mixture/restrict.h"

#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "estimate/law.h"
#include "estimate/normal.h"

namespace densketch {
namespace {

/// In standard deviations: slices need be no thinner, and reach no farther from the nearest point.
constexpr double thinnest_slice = 0.25;
constexpr double sliced_reach = 4.5;
/// A slice this much lighter than the heaviest, in logarithms, is dropped.
constexpr double negligible = -30;
/// The entries of covariances that the slices for one probability may have.
constexpr std::size_t most_entries = std::size_t{1} << 18;

/// A standard normal variable, given that it lies in an interval.
struct Slice {
  double log_mass;
  double mean;
  double variance;

  static Slice of(Interval z) {
    const double width = z.width();
    const double nearest = std::clamp(0.0, z.low, z.high);
    if (width * (1 + std::abs(nearest)) < 1e-3) {
      const double middle = z.low + width / 2;
      return {normal_log_pdf(middle) + std::log(width), middle, width * width / 12};
    }
    // So far out that the mass underflows, the tail is exponential.
    if (const double rate = std::abs(nearest); rate > 30) {
      return {normal_log_pdf(nearest) + std::log(-std::expm1(-rate * width) / rate), nearest, 0};
    }
    const double mass = normal_mass(z);
    const auto height = [&](double end) { return std::exp(normal_log_pdf(end)) / mass; };
    const auto moment = [&](double end) { return std::isinf(end) ? 0 : end * height(end); };
    const double mean = height(z.low) - height(z.high);
    const double variance = 1 + moment(z.low) - moment(z.high) - mean * mean;
    return {std::log(mass), mean, std::clamp(variance, 0.0, 1.0)};
  }
};

std::vector<Slice> slices_of(Interval z, std::size_t most) {
  const double reach = std::hypot(std::clamp(0.0, z.low, z.high), sliced_reach);
  const Interval body{std::max(z.low, -reach), std::min(z.high, reach)};
  const auto count = static_cast<std::size_t>(
      std::clamp(std::ceil(body.width() / thinnest_slice), 1.0, real(most)));
  std::vector<Slice> slices;
  for (std::size_t i = 0; i < count; ++i) {
    const auto cut = [&](std::size_t k) { return body.low + body.width() * real(k) / real(count); };
    slices.push_back(Slice::of({i == 0 ? z.low : cut(i), i + 1 == count ? z.high : cut(i + 1)}));
  }
  return slices;
}

double deviation_of(const Gaussian& gaussian, std::size_t column) {
  return std::sqrt(gaussian.covariance[column * (gaussian.mean.size() + 1)]);
}

/// The other columns, by their regression on one that now has the slice's moments.
Gaussian given(const Gaussian& gaussian, std::size_t column, const Slice& slice) {
  const std::size_t width = gaussian.mean.size();
  const double deviation = deviation_of(gaussian, column);
  const auto slope = [&](std::size_t j) {
    return gaussian.covariance[column * width + j] / deviation;
  };
  Gaussian rest;
  rest.covariance.reserve((width - 1) * (width - 1));
  for (std::size_t j = 0; j < width; ++j) {
    if (j == column) continue;
    rest.mean.push_back(gaussian.mean[j] + slope(j) * slice.mean);
    for (std::size_t k = 0; k < width; ++k) {
      if (k == column) continue;
      const double before = gaussian.covariance[j * width + k];
      const double after = before - slope(j) * slope(k) * (1 - slice.variance);
      rest.covariance.push_back(j == k ? std::max(after, 1e-16 * before) : after);
    }
  }
  return rest;
}

void add_masses(const Components& components, const Axes& edges, std::size_t column,
                std::size_t strata, double mass, double* out) {
  const std::vector<double>& along = edges[column];
  const std::size_t stride = cells_of(edges, column + 1);
  for (std::size_t cell = 0; cell + 1 < along.size(); ++cell, out += stride) {
    if (!(along[cell] < along[cell + 1])) continue;
    if (column + 1 < edges.size()) {
      const Restricted rest = restricted(components, 0, {along[cell], along[cell + 1]}, strata);
      add_masses(rest.components, edges, column + 1, strata, mass * std::exp(rest.log_mass), out);
      continue;
    }
    for (const Gaussian& gaussian : components) {
      const double per_unit = 1 / deviation_of(gaussian, 0);
      const Interval z{(along[cell] - gaussian.mean[0]) * per_unit,
                       (along[cell + 1] - gaussian.mean[0]) * per_unit};
      if (z.low < 8 && z.high > -8) *out += mass * gaussian.weight * normal_mass(z);
    }
  }
}

}  // namespace

Components marginal_of(const Components& components, std::span<const std::size_t> columns) {
  Components marginal;
  for (const Gaussian& gaussian : components) {
    marginal.push_back({gaussian.weight, picked<double>(gaussian.mean, columns)});
    for (const std::size_t j : columns) {
      for (const std::size_t k : columns) {
        marginal.back().covariance.push_back(gaussian.covariance[j * gaussian.mean.size() + k]);
      }
    }
  }
  return marginal;
}

Restricted restricted(const Components& components, std::size_t column, Interval values,
                      std::size_t strata) {
  std::vector<std::pair<const Gaussian*, Slice>> parts;
  double heaviest = -infinity;
  for (const Gaussian& gaussian : components) {
    const double deviation = deviation_of(gaussian, column);
    const Interval z{(values.low - gaussian.mean[column]) / deviation,
                     (values.high - gaussian.mean[column]) / deviation};
    const Slice point{normal_log_pdf(z.low) - std::log(deviation), z.low, 0};
    for (Slice slice : values.low == values.high ? std::vector{point} : slices_of(z, strata)) {
      slice.log_mass += std::log(gaussian.weight);
      heaviest = std::max(heaviest, slice.log_mass);
      parts.emplace_back(&gaussian, slice);
    }
  }
  Components rest;
  double total = 0;
  for (const auto& [gaussian, slice] : parts) {
    if (!(slice.log_mass - heaviest > negligible)) continue;
    rest.push_back(given(*gaussian, column, slice));
    total += rest.back().weight = std::exp(slice.log_mass - heaviest);
  }
  for (Gaussian& gaussian : rest) gaussian.weight /= total;
  return {std::move(rest), heaviest + std::log(total)};
}

std::size_t strata_within(std::size_t most, std::size_t components, std::size_t cuts) {
  const double each = std::pow(real(most) / real(components), 1 / real(std::max(cuts, 1UL)));
  return static_cast<std::size_t>(std::max(each, 1.0));
}

void masses_of(const Components& components, const Axes& edges, double* out) {
  const std::size_t cells = cells_of(edges);
  const std::size_t rank = edges.size();
  std::fill_n(out, cells, 0.0);
  // Many cells are slices enough.
  const std::size_t most = most_entries / (rank * rank) / cells;
  add_masses(components, edges, 0, strata_within(most, components.size(), rank - 1), 1, out);
}

}  // namespace densketch
