#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "base/numbers.h"
#include "estimate/model.h"
#include "picture/gauge.h"
#include "picture/picture.h"

namespace densketch::picture {
namespace {

/// The least blur, as a share of the axis: a plane's cells hold far fewer rows than a line's.
constexpr double least_blur = 0.008;
/// Thin stripes are left out of the colour scale if the rest has this share of the rows.
constexpr double least_smooth_mass = 0.1;
/// The least difference of shade that gets full colour, so that noise alone stays pale.
constexpr double least_full_difference = 0.3;

Gauge plane_gauge(std::span<const Density> densities, const Axis& axis, std::size_t cells) {
  return {densities, axis, cells, std::max(axis.blur, least_blur) * axis.smooth};
}

/// Carries each row of a table onto the gauge's even cells.
std::vector<double> striped_rows(const Gauge& gauge, std::span<const double> table) {
  const std::size_t width = gauge.edges().size() - 1;
  std::vector<double> result;
  for (std::size_t first = 0; first < table.size(); first += width) {
    const std::vector<double> row = gauge.striped(table.subspan(first, width));
    result.insert(result.end(), row.begin(), row.end());
  }
  return result;
}

std::vector<double> turned(std::span<const double> table, std::size_t width) {
  const std::size_t rows = table.size() / width;
  std::vector<double> result(table.size());
  for (std::size_t i = 0; i < table.size(); ++i) result[i % width * rows + i / width] = table[i];
  return result;
}

double peak_of(std::span<const double> masses, const Gauge& x, const Gauge& y,
               std::size_t x_cells) {
  std::vector<bool> is_thin_column(x_cells);
  for (std::size_t i = 0; i < x_cells; ++i) is_thin_column[i] = x.is_thin_stripe(i);
  double peak = 0;
  double smooth_mass = 0;
  for (std::size_t row = 0; row < masses.size() / x_cells; ++row) {
    if (y.is_thin_stripe(row)) continue;
    for (std::size_t i = 0; i < x_cells; ++i) {
      const double mass = is_thin_column[i] ? 0 : masses[row * x_cells + i];
      peak = std::max(peak, mass);
      smooth_mass += mass;
    }
  }
  return smooth_mass >= least_smooth_mass ? peak : std::ranges::max(masses);
}

HeatMap shaded(std::vector<double> masses, double peak) {
  const auto shade = [&](double mass) { return std::sqrt(mass / peak); };
  HeatMap map;
  map.shades.resize(masses.size());
  std::ranges::transform(masses, map.shades.begin(), shade);
  std::ranges::sort(masses, std::greater());
  // Where the picture has too few of the rows for a level, that takes in nearly all that it has.
  const double most = 99.5 * std::reduce(masses.begin(), masses.end());
  double held = 0;
  std::size_t percent = 0;
  for (const double mass : masses) {
    held += 100 * mass;
    while (percent < map.levels.size() && std::min(real(percent), most) <= held)
      map.levels[percent++] = shade(mass);
  }
  return map;
}

}  // namespace

std::vector<HeatMap> heat_maps(std::span<const Density> densities, const Axis& x, const Axis& y,
                               std::size_t x_cells, std::size_t y_cells) {
  const Gauge across = plane_gauge(densities, x, x_cells);
  const Gauge up = plane_gauge(densities, y, y_cells);
  std::vector<std::vector<double>> all;
  double peak = 1e-300;
  for (const Density& density : densities) {
    std::vector<double> measured((up.edges().size() - 1) * (across.edges().size() - 1));
    const Density pair = density.marginal(std::array{x.column, y.column});
    pair.model().integrals({across.edges(), up.edges()}, measured.data());
    all.push_back(striped_rows(across, turned(striped_rows(up, measured), y_cells)));
    // Whole cells make stripes a little wider or narrower than they are.
    const double factor = std::reduce(measured.begin(), measured.end()) /
                          std::max(std::reduce(all.back().begin(), all.back().end()), 1e-300);
    for (double& mass : all.back()) mass *= factor;
    peak = std::max(peak, peak_of(all.back(), across, up, x_cells));
  }
  std::vector<HeatMap> maps;
  for (std::vector<double>& masses : all) {
    maps.push_back(shaded(std::move(masses), peak));
    maps.back().has_contours = !x.is_separate_values() && !y.is_separate_values();
  }
  return maps;
}

std::vector<double> difference(const HeatMap& before, const HeatMap& after) {
  // Sampling noise in a square root is the same everywhere, so a new cluster in a tail stands out.
  std::vector<double> changes(before.shades.size());
  std::ranges::transform(after.shades, before.shades, changes.begin(), std::minus());
  double full = least_full_difference;
  for (const double change : changes) full = std::clamp(std::abs(change), full, 1.0);
  for (double& change : changes) change = std::clamp(change / full, -1.0, 1.0);
  return changes;
}

}  // namespace densketch::picture
