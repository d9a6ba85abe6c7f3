#include "estimate/marginal.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "densketch/error.h"
#include "estimate/curve_fit.h"
#include "summary/placement.h"

namespace densketch {
namespace {

/// An unrounded atom's box hides at most this share of the smooth mass.
constexpr double atom_overlap = 1e-3;
/// A rounded column has few values, and is discrete even if they are not whole, when one of them
/// holds this share of the rows.
constexpr double discrete_share = 0.1;

/// The spacing of a discrete column's values, or 0; and whether they are few.
std::pair<double, bool> discreteness(const ColumnTally& tally, double step,
                                     std::span<const double> sample) {
  // Past 2^50 every double is whole, or nearly so, which says nothing about the column.
  const bool whole = tally.whole && std::max(-tally.min, tally.max) <= 0x1p50;
  const double otherwise = whole ? 1 : 0;
  if (step == 0 || (whole && step != std::floor(step))) return {otherwise, false};
  std::vector<double> sites;
  for (const double value : sample) {
    const double site = (value - tally.min) / step;
    if (std::abs(site - std::rint(site)) > unit_tolerance + 1e-14 * site) return {otherwise, false};
    sites.push_back(std::rint(site));
  }
  const auto heavy = [&](Repeat site) { return site.count >= discrete_share * real(sites.size()); };
  const bool few = std::ranges::any_of(repeats_in(sites), heavy);
  return {few || whole ? step : 0, few};
}

double atom_width(const Curve& curve, const Ties& ties) {
  if (ties.step > 0) return ties.step;
  double width = atom_overlap / curve.peak();
  for (const double a : ties.atoms) {
    for (const double b : ties.atoms) width = a < b ? std::min(width, (b - a) / 2) : width;
  }
  return width;
}

Interval box_round(double value, double width, double step, Interval bounds, Interval range) {
  const double half = std::max({width / 2, 4e-16 * std::abs(value), 1e-290});
  Interval box{value - half, value + half};
  // At an end of the data the box lies inside them, so a heap of zeros puts no mass below zero.
  if (step == 0 && range.width() > 0 && value == range.low) box = {value, value + 2 * half};
  return {std::max(box.low, bounds.low), std::min(box.high, std::nextafter(bounds.high, infinity))};
}

}  // namespace

Marginal::Marginal(const Grid& grid, double copies, const ColumnTally& tally, Interval bounds,
                   std::span<const double> sample)
    : range_{tally.min, tally.max} {
  const Dimension& dimension = grid.frame().dimensions[0];
  const Ties& ties = dimension.ties;
  std::vector<double> counts(grid.sums().begin(), grid.sums().end());
  const double rows_per_weight = grid.rows_per_weight() / copies;
  for (double& count : counts) count *= rows_per_weight;
  const auto nodes = std::span(counts).first(dimension.axis.nodes);
  const auto [unit, few_values] = discreteness(tally, ties.step, sample);
  unit_ = unit;
  if (ties.step > 0 && !sample.empty()) {
    step_ = ties.step;
    site_ =
        std::remainder(std::ranges::max(repeats_in(sample), {}, &Repeat::count).value / step_, 1);
  }
  curve_ =
      fit_curve({dimension.axis, nodes, range_of(tally, ties.step), bounds, few_values ? unit : 0});

  // Even if every row so far is an atom, the next may not be. Large weights are taken for counts.
  const double half_row = 0.5 * std::min(1.0, rows_per_weight);
  smooth_mass_ = std::max(half_row, std::reduce(nodes.begin(), nodes.end()));
  const double rows = std::reduce(counts.begin() + std::ssize(nodes), counts.end(), smooth_mass_);
  smooth_mass_ /= rows;
  rows_ = rows;
  const double width = ties.atoms.empty() ? 0 : atom_width(curve_, ties);
  for (std::size_t k = 0; k < ties.atoms.size(); ++k) {
    const double value = ties.atoms[k];
    // The range may have forgotten an atom that the frame has not.
    range_ = {std::min(range_.low, value), std::max(range_.high, value)};
    atoms_.push_back({value, counts[nodes.size() + k] / rows,
                      box_round(value, width, ties.step, bounds, range_)});
  }
  std::ranges::sort(atoms_, {}, &Atom::value);

  find_ends();
}

Marginal::Marginal(Curve curve, Interval range, double rows)
    : curve_(std::move(curve)), range_(range), rows_(rows) {
  find_ends();
}

Marginal Marginal::reweighted(const Reweighting& factor) const {
  Marginal result = *this;
  std::tie(result.curve_, result.smooth_mass_) = curve_.reweighted(factor);
  double total = result.smooth_mass_ *= smooth_mass_;
  for (Atom& atom : result.atoms_) total += atom.mass *= factor(atom.box);
  result.smooth_mass_ /= total;
  for (Atom& atom : result.atoms_) atom.mass /= total;
  result.find_ends();
  return result;
}

Marginal Marginal::with_curve(Curve curve) const {
  // An extrapolation goes beyond the data, and there is then nothing to fold its ends into.
  const Interval most{curve.quantile(0.01), curve.quantile(0.99)};
  const Interval body = curve.body();
  const auto beyond = [&](double end, double x) {
    return unit_ > 0 ? end + unit_ * std::rint((x - end) / unit_) : x;
  };
  Marginal result;
  result.range_ = {most.low < range_.low ? beyond(range_.low, body.low) : range_.low,
                   most.high > range_.high ? beyond(range_.high, body.high) : range_.high};
  result.curve_ = std::move(curve);
  result.unit_ = unit_;
  result.rows_ = rows_;
  result.find_ends();
  return result;
}

bool Marginal::is_in_order() const {
  double last = -infinity;
  for (const Atom& atom : atoms_) {
    if (!(last < atom.value && range_.contains(atom.value))) return false;
    last = atom.value;
  }
  return range_.low <= range_.high;
}

void Marginal::find_ends() {
  ends_ = {smooth_mass_ * curve_.cdf(range_.low - unit_ / 2),
           open_cdf(range_.high, curve_.cdf(end_of_step(range_.high)))};
  const double middle = (ends_.low + ends_.high) / 2;
  unfolded_ = {std::min(2 * ends_.low, middle), std::max(2 * ends_.high - 1, middle)};
  atom_levels_.clear();
  atom_cdfs_.clear();
  for (const Atom& atom : atoms_) {
    atom_levels_.push_back({integral(atom.box.low), integral(atom.box.high)});
    atom_cdfs_.push_back(open_cdf(atom.value, curve_.cdf(end_of_step(atom.value))));
  }
  plain_ = {std::max(range_.low, value_at(unfolded_.low)),
            std::min(range_.high, value_at(unfolded_.high))};
}

void Marginal::density(const double* x, std::size_t count, Scale scale, double* out) const {
  curve_.density(x, count, out);
  if (!atoms_.empty()) {
    for (std::size_t i = 0; i < count; ++i) out[i] *= smooth_mass_;
  }
  for (const Atom atom : atoms_) {
    const double height = atom.mass / atom.box.width();
    for (std::size_t i = 0; i < count; ++i) out[i] += atom.holds(x[i]) ? height : 0;
  }
  if (scale == Scale::log) curve_.take_logs(x, count, smooth_mass_, out);
}

double Marginal::integral(double x) const {
  double mass = smooth_mass_ * curve_.cdf(x);
  for (const Atom& atom : atoms_) {
    mass += atom.mass * std::clamp(rescale(x, atom.box, {0, 1}), 0.0, 1.0);
  }
  return mass;
}

void Marginal::integral(const double* x, std::size_t count, double* out) const {
  curve_.cdf(x, count, out);
  for (std::size_t i = 0; i < count && !atoms_.empty(); ++i) out[i] *= smooth_mass_;
  for (const Atom atom : atoms_) {
    const double per_width = 1 / atom.box.width();
    for (std::size_t i = 0; i < count; ++i) {
      out[i] += atom.mass * std::min(std::max((x[i] - atom.box.low) * per_width, 0.0), 1.0);
    }
  }
}

Interval Marginal::view(bool stop_at_walls) const {
  const Interval most{quantile(0.01), quantile(0.99)};
  Interval core{quantile(0.001), quantile(0.999)};
  if (most.width() > 0) {
    core = {std::max(core.low, most.low - most.width()),
            std::min(core.high, most.high + most.width())};
  }
  Interval body = curve_.body();
  for (const Atom& atom : atoms_) {
    body = {std::min(body.low, atom.box.low), std::max(body.high, atom.box.high)};
  }
  if (core.width() == 0) return body;
  if (!stop_at_walls) body = {};
  const double margin = std::max(core.width() / 4, unit_);
  // Past the data there is about one row's mass, which reaches far only if rows are few.
  const double least_room = stop_at_walls ? 0.02 : 0.1;
  const auto room = [&](double mass) {
    return std::max(core.width() * std::max(least_room, std::sqrt(std::abs(mass))), unit_);
  };
  return {std::max({core.low - margin, body.low, range_.low - room(ends_.low)}),
          std::min({core.high + margin, body.high, range_.high + room(1 - ends_.high)})};
}

double Marginal::turned(double x, double share) const {
  for (const Atom& atom : atoms_) {
    if (!atom.holds(x)) continue;
    const double turns = (x - atom.value) / atom.box.width() + share;
    return rescale(turns - std::floor(turns), {0, 1}, atom.box);
  }
  return x;
}

const Atom& Marginal::atom_at(double value) const {
  const auto atom = std::ranges::find(atoms_, value, &Atom::value);
  if (atom == atoms_.end()) throw Error("the sketch is corrupt: its grids disagree");
  return *atom;
}

}  // namespace densketch
