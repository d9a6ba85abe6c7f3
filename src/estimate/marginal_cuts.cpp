// Where a condition cuts a column, given its atoms, its steps and the ends of its data.

#include <algorithm>
#include <cmath>

#include "estimate/marginal.h"

namespace densketch {

double Marginal::mass_below(double x, bool inclusive) const {
  if (inclusive) return cdf(x);
  return cdf(unit_ > 0 ? between_sites(x, false) : std::nextafter(x, -infinity));
}

double Marginal::between_sites(double x, bool inclusive) const {
  const double site = (x - range_.low) / unit_;
  const double below =
      inclusive ? std::floor(site + unit_tolerance) + 1 : std::ceil(site - unit_tolerance);
  return range_.low + (below - 0.5) * unit_;
}

double Marginal::cut(double x, bool inclusive) const {
  if (unit_ > 0) x = between_sites(x, inclusive);
  const auto passes = [&](double value) { return inclusive ? x >= value : x > value; };
  if (passes(range_.high)) return infinity;
  if (!passes(range_.low)) return -infinity;
  for (const Atom& atom : atoms_) {
    if (atom.holds(x)) return passes(atom.value) ? atom.box.high : atom.box.low;
  }
  return unit_ > 0 || plain_.contains(x) ? x : value_at(cdf(x));
}

bool Marginal::is_rounded_value(const Condition& condition) const {
  const double x = condition.values.low;
  if (x != condition.values.high || condition.excludes_low || condition.excludes_high) return false;
  if (unit_ > 0 || step_ == 0 || std::ranges::count(atoms_, x, &Atom::value) > 0) return false;
  return range_.contains(x) && std::abs(std::remainder(x / step_ - site_, 1)) < 1e-3;
}

Interval Marginal::cuts(const Condition& condition) const {
  const auto [low, high] = condition.values;
  if (is_rounded_value(condition)) return {low - step_ / 2, low + step_ / 2};
  return {cut(low, condition.excludes_low), cut(high, !condition.excludes_high)};
}

double Marginal::mass(const Condition& condition) const {
  const auto [low, high] = condition.values;
  if (is_rounded_value(condition)) return cdf(low + step_ / 2) - cdf(low - step_ / 2);
  return mass_below(high, !condition.excludes_high) - mass_below(low, condition.excludes_low);
}

Interval Marginal::cover(double x) const {
  const Interval nothing{infinity, -infinity};
  if (!std::isfinite(x) || !bounds().contains(x)) return nothing;
  const auto atom = std::ranges::find(atoms_, x, &Atom::value);
  if (atom != atoms_.end()) return atom->box;
  if (unit_ == 0) return {x, x};
  if (!(cut(x, false) < cut(x, true))) return nothing;
  // A step with next to no mass would be lost in rounding, and a point does as well.
  const Interval step{x - unit_ / 2, x + unit_ / 2};
  return integral(step.high) - integral(step.low) > 1e-9 ? step : Interval{x, x};
}

}  // namespace densketch
