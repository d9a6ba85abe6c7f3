#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/numbers.h"
#include "estimate/model.h"
#include "picture/gauge.h"
#include "picture/labels.h"
#include "picture/picture.h"

namespace densketch::picture {
namespace {

/// A stem is as tall as the bar that it would make in a histogram of this many bins.
constexpr double bins = 16;
/// But stems press a curve no lower than this, or than this many times its share of the rows.
constexpr double least_height = 0.6;
constexpr double height_per_mass = 2;
/// With less of the rows than this, the curve has no scale; and a stem is not drawn.
constexpr double slight_curve = 0.02;
constexpr double slight_stem = 0.0005;
/// Less than this share off the axis is just what the ends of any tails hold.
constexpr double worth_a_remark = 0.005;

double sum(std::span<const double> values) { return std::reduce(values.begin(), values.end()); }

/// Masses, until `curves` scales them.
Curve measured_curve(const Density& density, const Axis& axis, const Gauge& gauge) {
  const Marginal& column = density.model().column(axis.column);
  Curve curve;
  curve.heights = gauge.smooth_part(density);
  for (const Axis::Mark& mark : axis.marks) {
    const double mass = column.mass_below(mark.value + axis.step / 4, true) -
                        column.mass_below(mark.value - axis.step / 4, false);
    const std::string value = axis.is_separate_values() ? "" : axis.label(mark) + ": ";
    curve.stems.push_back({.value = mark.value, .mass = mass, .label = value + percent(mass)});
  }
  const double hidden = column.mass_below(axis.value(0), false) + 1 - column.cdf(axis.value(1));
  if (hidden > worth_a_remark) curve.remark = percent(hidden) + " of rows lie off the axis";
  return curve;
}

void find_room(std::span<Stem> stems, const Axis& axis) {
  for (std::size_t i = 0; i < stems.size(); ++i) {
    if (stems[i].height == 0) stems[i].room = 1e9;
    for (std::size_t k = 0; k < stems.size(); ++k) {
      if (std::pair(stems[k].mass, k) <= std::pair(stems[i].mass, i)) continue;
      // A far taller stem's label is out of the way, and only its line needs clearing.
      const bool is_level = stems[k].height - stems[i].height < 0.2;
      const double needed =
          real(stems[i].label.size() + (is_level ? stems[k].label.size() : 0)) / 2 + 1;
      const double distance =
          std::abs(axis.position(axis.marks[i].value) - axis.position(axis.marks[k].value));
      stems[i].room = std::max(stems[i].room, needed / distance);
    }
  }
}

/// How far along the axis one unit of the column takes, or one power of ten if it is log-like.
double length_of_unit(const Axis& axis) {
  const auto piece = std::ranges::find(axis.pieces, false, &Axis::Piece::is_lone);
  if (piece == axis.pieces.end()) return 0;
  const double span = axis.warped(piece->values.high) - axis.warped(piece->values.low);
  return piece->positions.width() / span * (axis.is_log() ? std::numbers::ln10 : 1);
}

}  // namespace

std::vector<Curve> curves(std::span<const Density> densities, const Axis& axis, std::size_t cells) {
  const Gauge gauge(densities, axis, cells, axis.blur * axis.smooth);
  std::vector<Curve> all;
  double peak = 0;
  double smooth_mass = 0;
  double tallest = 0;
  for (const Density& density : densities) {
    const Curve& curve = all.emplace_back(measured_curve(density, axis, gauge));
    peak = std::max(peak, std::ranges::max(curve.heights) * real(cells) / bins);
    smooth_mass = std::max(smooth_mass, sum(curve.heights));
    for (const Stem& stem : curve.stems) tallest = std::max(tallest, stem.mass);
  }
  const double full_stem = std::max({peak, tallest, 1e-300});
  const bool is_all_stems = smooth_mass < slight_curve;
  const double lowest = std::min(least_height, height_per_mass * smooth_mass);
  const double full_curve = is_all_stems ? full_stem : std::min(full_stem, peak / lowest);
  for (Curve& curve : all) {
    for (double& height : curve.heights) height *= real(cells) / bins / full_curve;
    for (Stem& stem : curve.stems)
      stem.height = stem.mass < slight_stem ? 0 : stem.mass / full_stem;
    find_room(curve.stems, axis);
    curve.top = is_all_stems ? 100 * full_stem : full_curve * bins * length_of_unit(axis);
    if (is_all_stems) {
      curve.unit = "% of rows";
    } else if (axis.notation == Notation::number && !axis.is_list && curve.top > 0) {
      curve.unit = axis.is_log() ? "density per decade" : "density";
    }
    if (!(curve.top > 0)) curve.top = 1;
  }
  return all;
}

}  // namespace densketch::picture
