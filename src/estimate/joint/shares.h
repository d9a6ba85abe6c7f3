#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "estimate/joint/axis.h"

namespace densketch {

/// The integrals of f B(t - i) / G along one dimension of a joint density; see `JointAxis`. They
/// come from short pieces, with f's exact mass and with B / G as it is at their middles.
class Shares {
 public:
  /// Both must outlive it.
  Shares(const JointAxis& axis, const Marginal& base);

  /// Over the whole line, for each entry.
  const std::vector<double>& totals() const { return totals_; }
  Parts within(Interval values) const;
  /// Cuts an interval into strata, of which the whole axis would have about `most`, and calls
  /// `visit(a value in the stratum, its parts)` for each.
  void for_each_stratum(Interval values, std::size_t most,
                        const std::function<void(double, const Parts&)>& visit) const;

  /// The quantile `p` of an entry's part of f.
  double value_at(std::size_t entry, double p) const;

 private:
  struct Piece {
    /// Where it starts, and the mass outside the slots that lies below there.
    double start;
    double level;
    /// For the four entries from `first` on: B / G, and the integral up to the start.
    std::size_t first;
    std::array<double, 4> heights;
    std::array<double, 4> before;
  };

  double integral(double x) const;
  /// The same, without the slots.
  double level_of(double x) const;
  std::size_t piece_of(double x) const;
  void add_nodes(Interval values, Parts& parts) const;
  void add_slots(Interval values, Parts& parts) const;

  const JointAxis& axis_;
  const Marginal& base_;
  /// The integral of f at the ends of each slot; and the same in rising order.
  std::vector<Interval> slot_levels_;
  std::vector<Interval> rising_slots_;
  std::size_t pieces_per_cell_;
  std::vector<Piece> pieces_;
  std::vector<double> totals_;
};

}  // namespace densketch
