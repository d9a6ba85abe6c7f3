#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>

#include "api/names.h"
#include "base/numbers.h"
#include "picture/gauge.h"
#include "picture/labels.h"
#include "picture/pieces.h"

namespace densketch::picture {
namespace {

/// An axis is fitted to this many quantiles of each density, so it shows all but 1/800 a side.
constexpr std::size_t sample_size = 400;
/// A discrete column that spans at most this many steps gets a stem for every value.
constexpr double most_sites = 40;
/// Lighter point masses are averaged into the curve. A host is worth its name on far fewer rows.
constexpr double least_stem = 0.02;
constexpr double least_host = 0.005;
constexpr std::size_t most_stems = 24;
/// Whole numbers are taken for codes, such as ports, if their point masses have this share.
constexpr double list_share = 0.9;
/// How many times as much of its length an axis must put to use as a linear one does, to be worth
/// the reader's effort: if it is log-like, and if it is also less plain than it could be.
constexpr double log_effort = 1.7;
constexpr double odd_effort = 2.2;
/// Each per cent of the rows that is off an axis takes this many per cent from its worth.
constexpr double hidden_cost = 15;
constexpr double max_smooth = 100;

std::vector<double> quantile_sample(std::span<const Density> densities, std::size_t column) {
  std::array<double, sample_size> shares{};
  for (std::size_t i = 0; i < sample_size; ++i) shares[i] = (real(i) + 0.5) / sample_size;
  std::vector<double> sample(sample_size * densities.size());
  for (std::size_t i = 0; i < densities.size(); ++i) {
    densities[i].quantile(column, shares, std::span(sample).subspan(i * sample_size, sample_size));
  }
  std::ranges::sort(sample);
  return sample;
}

/// An axis with what the column says of itself, and nothing laid out.
Axis blank_axis(std::span<const Density> densities, std::size_t column) {
  Axis axis{.column = column, .step = infinity, .range = {infinity, -infinity}};
  for (const Density& density : densities) {
    std::array<double, 2> ends{};
    density.quantile(column, std::array{0.0, 1.0}, ends);
    axis.range = {std::min(axis.range.low, ends[0]), std::max(axis.range.high, ends[1])};
    axis.step = std::min(axis.step, density.step(column));
  }
  axis.notation = densities.front().specs()[column].notation;
  if (axis.notation == Notation::address) axis.step = 1;
  return axis;
}

std::vector<Axis::Mark> heavy_values(std::span<const Density> densities, const Axis& axis,
                                     std::span<const double> sample) {
  const bool is_address = axis.notation == Notation::address;
  std::map<double, double> masses;
  for (const Density& density : densities) {
    for (const PointMass point : density.point_masses(axis.column)) {
      masses[point.value] = std::max(masses[point.value], point.mass);
    }
  }
  // Neighbouring hosts are not heaped above one another, so the estimate has them as a curve.
  for (const double value : is_address ? sample : sample.first(0)) {
    const double share = real(std::ranges::equal_range(sample, value).size()) / real(sample.size());
    masses[value] = std::max(masses[value], share > 1.0 / sample_size ? share : 0);
  }
  std::vector<Axis::Mark> marks;
  for (const auto& [value, mass] : masses) {
    if (mass >= (is_address ? least_host : least_stem)) marks.push_back({value});
  }
  std::ranges::stable_sort(marks, std::greater(), [&](auto mark) { return masses[mark.value]; });
  marks.resize(std::min(marks.size(), most_stems));
  return marks;
}

void mark_every_site(Axis& axis, Interval values) {
  // The rarest values are missed by the sample, and are shown if there is room.
  if (axis.range.width() <= most_sites * axis.step) values = axis.range;
  const double sites = std::round(values.width() / axis.step) + 1;
  axis.pieces = {{{values.low - axis.step / 2, values.high + axis.step / 2}, {0, 1}}};
  for (int i = 0; i < sites; ++i) axis.marks.push_back({values.low + i * axis.step, 1 / sites});
}

/// The share of the axis that the values would fill if they were even, which is their perplexity,
/// less a fine for those that are off it.
double worth_of(const Axis& axis, std::span<const double> values) {
  std::array<double, 32> shares{};
  double hidden = 0;
  for (const double value : values) {
    const double bin = axis.position(value) * real(shares.size());
    const bool is_shown = bin >= 0 && bin < real(shares.size());
    (is_shown ? shares[static_cast<std::size_t>(bin)] : hidden) += 1 / real(values.size());
  }
  double entropy = 0;
  for (const double share : shares) entropy -= share > 0 ? share * std::log(share) : 0;
  return std::exp(entropy - hidden_cost * hidden) / real(shares.size());
}

/// Where a log-like axis about `centre` turns linear; 0 if all the values are at the centre.
double knee_about(double centre, std::span<const double> values) {
  std::vector<double> distances;
  for (const double value : values) {
    if (value != centre) distances.push_back(std::abs(value - centre));
  }
  if (distances.empty()) return 0;
  std::ranges::sort(distances);
  // With values on both sides, too near a knee would draw a dip that is not there.
  const std::size_t few = values.size() / 20;
  const bool is_two_sided = values[few] < centre && values[values.size() - 1 - few] > centre;
  return is_two_sided ? 2 * distances[distances.size() / 2] : distances[distances.size() / 50];
}

Axis best_spaced(const Axis& blank, std::span<const double> sample, Spacing spacing,
                 std::span<const Interval> of_interest) {
  Axis best = blank;
  lay_out(best, sample, of_interest);
  const std::vector<double> smooth = unmarked(blank, sample);
  if (spacing == Spacing::linear || blank.notation != Notation::number || blank.is_list ||
      smooth.size() < 8) {
    return best;
  }
  double best_worth = spacing == Spacing::log ? 0 : worth_of(best, smooth);
  const auto consider = [&](double centre, double knee, double effort) {
    Axis axis = blank;
    axis.centre = centre;
    axis.knee = knee;
    lay_out(axis, sample, of_interest);
    const double worth = worth_of(axis, smooth) / effort;
    if (!(worth > best_worth)) return;
    best_worth = worth;
    best = std::move(axis);
  };
  // With its knee far below all but a few stray values, an axis is simply logarithmic.
  const double least = smooth[smooth.size() / 200];
  if (least > 0) consider(0, least / 1000, log_effort);
  consider(0, knee_about(0, smooth), least > 0 ? odd_effort : log_effort);
  // A tail may also start far from zero. Its centre is rounded, since it gets a tick.
  const double unit = power_of_ten(smooth[smooth.size() * 3 / 4] - smooth[smooth.size() / 4]);
  const double centre = std::round(smooth[smooth.size() / 2] / unit) * unit;
  consider(centre, knee_about(centre, smooth), odd_effort);
  return best;
}

}  // namespace

Spacing parse_spacing(std::string_view name) {
  constexpr std::array<std::string_view, 3> names = {"auto", "linear", "log"};
  return static_cast<Spacing>(index_of("scale", name, names));
}

void Style::check() const {
  if (smooth >= 0 && smooth <= max_smooth) return;
  throw Error("the smoothing must be from 0 to " + exact_label(Notation::number, max_smooth));
}

Axis Axis::of(std::span<const Density> densities, std::size_t column, const Style& style,
              std::span<const Interval> of_interest) {
  style.check();
  std::vector<double> sample = quantile_sample(densities, column);
  Axis axis = blank_axis(densities, column);
  axis.smooth = style.smooth;
  const Interval bulk{sample.front(), sample.back()};
  if (axis.notation == Notation::address) {
    for (double& value : sample) value = std::round(value);
  } else if (bulk.width() > 0 && bulk.width() <= most_sites * axis.step) {
    mark_every_site(axis, bulk);
    return axis;
  }
  axis.marks = heavy_values(densities, axis, sample);
  const double marked = 1 - real(unmarked(axis, sample).size()) / real(sample.size());
  axis.is_list = axis.notation == Notation::address ||
                 (axis.step == 1 && axis.marks.size() > 1 && marked >= list_share);
  axis = best_spaced(axis, sample, style.spacing, of_interest);
  axis.walls = walls_of(densities, axis);
  for (const Density& density : densities)
    axis.blur = std::max(axis.blur, calm_blur(density, axis));
  return axis;
}

}  // namespace densketch::picture
