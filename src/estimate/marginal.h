#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "densketch/answers.h"
#include "estimate/curve.h"
#include "summary/grid.h"
#include "summary/tally.h"

namespace densketch {

/// Whether densities are given as they are, or as logarithms.
enum class Scale : std::uint8_t { linear, log };

/// How far from a site, in units, a discrete value may be: rounding error, even in float32.
inline constexpr double unit_tolerance = 1e-5;

/// Takes a value to the same place in another interval.
inline double rescale(double x, Interval from, Interval to) {
  return from.width() > 0 ? to.low + (x - from.low) / from.width() * to.width() : to.low;
}

/// A value with a mass of its own. In the density it is a narrow box.
struct Atom {
  double value = 0;
  double mass = 0;
  Interval box = {};

  bool holds(double x) const { return box.low <= x && x < box.high; }

  template <class Archive>
  void fields(Archive& archive) {
    archive(value, mass, box.low, box.high);
  }
};

/// The distribution of one column: a smooth curve, and atoms.
class Marginal {
 public:
  Marginal() = default;
  /// `sample` is the pool's values of the column, sorted, and `copies` is `copies_per_row`.
  Marginal(const Grid& grid, double copies, const ColumnTally& tally, Interval bounds,
           std::span<const double> sample);

  /// A column without atoms, whose values lie in `range`.
  Marginal(Curve curve, Interval range, double rows);

  /// The same column, with its mass moved about.
  Marginal reweighted(const Reweighting& factor) const;
  /// The same column, with no atoms and another curve. That may lie beyond the range of the data.
  Marginal with_curve(Curve curve) const;

  /// For a block of values, padded as a `Block`'s are.
  void density(const double* x, std::size_t count, Scale scale, double* out) const;
  /// The integral of the density up to x, and its inverse.
  double integral(double x) const;
  void integral(const double* x, std::size_t count, double* out) const;
  double value_at(double level) const;
  void take_values_at(double* levels, std::size_t count) const;

  /// P(X <= x) and its inverse. They differ from the integral in three ways. An atom is a jump. A
  /// discrete column steps at its values. And the row or so of mass beyond the least and greatest
  /// value is folded inside them, so that quantiles stay within the data.
  double cdf(double x) const;
  double quantile(double p) const;
  void cdf(const double* x, std::size_t count, double* out) const;
  void quantile(const double* p, std::size_t count, double* out) const;
  /// P(X < x), or with `inclusive` P(X <= x).
  double mass_below(double x, bool inclusive) const;

  /// Where the values of `mass_below` end, on the density's continuous scale.
  double cut(double x, bool inclusive) const;
  /// The same for both ends of a condition, and the mass between. A single value of a rounded
  /// column takes the step around it.
  Interval cuts(const Condition& condition) const;
  double mass(const Condition& condition) const;
  /// What a single value is on that scale: its box or step, or else a point. It is empty if the
  /// column cannot have that value.
  Interval cover(double x) const;
  /// Turns a draw from the density into one from `cdf`.
  double settled(double x) const;
  void settle(std::span<double> draws) const;

  /// An interval that shows the bulk: all of the data unless some lie far out.
  Interval view(bool stop_at_walls) const;
  const std::vector<Atom>& atoms() const { return atoms_; }
  const Atom& atom_at(double value) const;
  /// How many rows of equal weight it is worth.
  double rows() const { return rows_; }
  double unit() const { return unit_; }
  /// The nearest of the values that the column was rounded to, if it was.
  double rounded(double x) const {
    return step_ > 0 ? (std::rint(x / step_ - site_) + site_) * step_ : x;
  }
  Interval bounds() const { return curve_.bounds(); }
  /// Turns each atom's box round by this share of its width, from where its value is at the start.
  /// That moves no mass. Points outside the boxes stay as they are.
  double turned(double x, double share) const;
  std::size_t bytes() const { return curve_.bytes(); }

  template <class Archive>
  void fields(Archive& archive) {
    archive(curve_, smooth_mass_, atoms_, range_.low, range_.high, unit_, rows_, step_, site_);
    archive.require(is_in_order());
    if constexpr (Archive::reads) find_ends();
  }

 private:
  /// An answer is the curve's quantile `p`, kept `within` an interval.
  struct Search {
    double p;
    Interval within;
  };
  Search search_for_level(double level) const;
  Search search_for_quantile(double p) const;
  /// For a block. `place` is applied to the curve's quantiles.
  template <class SearchFor, class Place>
  void run_searches(const double* p, std::size_t count, SearchFor search_for, Place place,
                    double* out) const;
  /// Moves a quantile of the curve to the value of a discrete column whose step it lies in.
  double onto_site(double x) const;
  /// Up to where the curve counts towards P(X <= x).
  double end_of_step(double x) const;
  /// Given the curve's cdf there: P(X <= x), before and after the ends are folded in.
  double open_cdf(double x, double smooth) const;
  double folded_cdf(double x, double smooth) const;
  /// For a discrete column: halfway from the last value of `mass_below` to the next.
  double between_sites(double x, bool inclusive) const;
  /// Whether the condition is one value, of those that a column that is not discrete was rounded
  /// to.
  bool is_rounded_value(const Condition& condition) const;
  bool is_in_order() const;
  void find_ends();

  Curve curve_;
  double smooth_mass_ = 1;
  /// In order of value.
  std::vector<Atom> atoms_;
  Interval range_;
  /// The spacing of a discrete column's values, or 0.
  double unit_ = 0;
  double rows_ = 0;
  /// What values were rounded to, or 0; and where that lattice lies, in steps from zero.
  double step_ = 0;
  double site_ = 0;
  /// Derived: `open_cdf` at the ends of the range, and the interval that folding leaves alone.
  Interval ends_;
  Interval unfolded_;
  /// The values that it leaves alone, and the integral at the ends of each atom's box.
  Interval plain_;
  std::vector<Interval> atom_levels_;
  /// `open_cdf` at each atom.
  std::vector<double> atom_cdfs_;
};

}  // namespace densketch
