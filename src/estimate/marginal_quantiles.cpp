// A column's cdf and quantiles, for one value or for a block. The curve does the heavy part.

#include <algorithm>
#include <cmath>
#include <functional>

#include "estimate/marginal.h"

namespace densketch {

inline Marginal::Search Marginal::search_for_level(double level) const {
  double smooth = level;
  for (std::size_t k = 0; k < atoms_.size() && level >= atom_levels_[k].low; ++k) {
    if (level < atom_levels_[k].high) {
      const double value = rescale(level, atom_levels_[k], atoms_[k].box);
      return {0.5, {value, value}};
    }
    smooth -= atoms_[k].mass;
  }
  return {std::clamp(smooth / smooth_mass_, 1e-300, 1 - 1e-16), {}};
}

template <class SearchFor, class Place>
void Marginal::run_searches(const double* p, std::size_t count, SearchFor search_for, Place place,
                            double* out) const {
  BlockArray<double> least;
  BlockArray<double> most;
  for (std::size_t i = 0; i < count; ++i) {
    const Search search = search_for(p[i]);
    out[i] = search.p;
    least[i] = search.within.low;
    most[i] = search.within.high;
  }
  curve_.quantile(out, count, out);
  for (std::size_t i = 0; i < count; ++i)
    out[i] = std::min(std::max(place(out[i]), least[i]), most[i]);
}

double Marginal::value_at(double level) const {
  const auto [p, within] = search_for_level(level);
  return std::clamp(curve_.quantile(p), within.low, within.high);
}

void Marginal::take_values_at(double* levels, std::size_t count) const {
  run_searches(
      levels, count, [&](double level) { return search_for_level(level); }, std::identity(),
      levels);
}

double Marginal::end_of_step(double x) const { return unit_ > 0 ? between_sites(x, true) : x; }

double Marginal::open_cdf(double x, double smooth) const {
  double mass = smooth_mass_ * smooth;
  for (const Atom& atom : atoms_) mass += atom.value <= x ? atom.mass : 0;
  return mass;
}

double Marginal::folded_cdf(double x, double smooth) const {
  if (std::isnan(x)) return x;
  if (x < range_.low) return 0;
  if (x >= range_.high) return 1;
  const double mass = std::min(std::max(open_cdf(x, smooth), ends_.low), ends_.high);
  if (mass < unfolded_.low) return rescale(mass, {ends_.low, unfolded_.low}, {0, unfolded_.low});
  if (mass > unfolded_.high) {
    return rescale(mass, {unfolded_.high, ends_.high}, {unfolded_.high, 1});
  }
  return mass;
}

double Marginal::cdf(double x) const { return folded_cdf(x, curve_.cdf(end_of_step(x))); }

void Marginal::cdf(const double* x, std::size_t count, double* out) const {
  BlockArray<double> ends;
  for (std::size_t i = 0; i < round_up(count, max_lanes); ++i)
    ends[i] = i < count ? end_of_step(x[i]) : 0;
  BlockArray<double> smooth;
  curve_.cdf(ends.data(), count, smooth.data());
  for (std::size_t i = 0; i < count; ++i) out[i] = folded_cdf(x[i], smooth[i]);
}

inline Marginal::Search Marginal::search_for_quantile(double p) const {
  if (p == 0) return {0.5, {range_.low, range_.low}};
  if (p == 1) return {0.5, {range_.high, range_.high}};
  double mass = p;
  if (p < unfolded_.low) mass = rescale(p, {0, unfolded_.low}, {ends_.low, unfolded_.low});
  if (p > unfolded_.high) mass = rescale(p, {unfolded_.high, 1}, {unfolded_.high, ends_.high});

  Interval between = range_;
  double atoms_below = 0;
  for (std::size_t k = 0; k < atoms_.size(); ++k) {
    if (mass <= atom_cdfs_[k]) {
      between.high = atoms_[k].value;
      break;
    }
    between.low = atoms_[k].value;
    atoms_below += atoms_[k].mass;
  }
  return {std::min((mass - atoms_below) / smooth_mass_, 1.0), between};
}

double Marginal::onto_site(double x) const {
  if (unit_ == 0) return x;
  return range_.low + unit_ * std::ceil((x - range_.low) / unit_ - 0.5 - unit_tolerance);
}

double Marginal::quantile(double p) const {
  const auto [smooth, within] = search_for_quantile(p);
  return std::clamp(onto_site(curve_.quantile(smooth)), within.low, within.high);
}

void Marginal::quantile(const double* p, std::size_t count, double* out) const {
  run_searches(
      p, count, [&](double one) { return search_for_quantile(one); },
      [&](double x) { return onto_site(x); }, out);
}

double Marginal::settled(double x) const {
  for (const Atom& atom : atoms_) {
    if (atom.holds(x)) return atom.value;
  }
  if (unit_ == 0) return plain_.contains(x) ? x : quantile(std::clamp(integral(x), 0.0, 1.0));
  const double value = range_.low + unit_ * std::rint((x - range_.low) / unit_);
  return std::clamp(value, range_.low, range_.high);
}

void Marginal::settle(std::span<double> draws) const {
  for (double& x : draws) x = settled(x);
}

}  // namespace densketch
