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

  class Inverse;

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

/// The quantiles of each entry's part of f.
class Shares::Inverse {
 public:
  /// Their axis and base must outlive it.
  explicit Inverse(const Shares& shares);

  /// Replaces a block of probabilities by the quantiles of their entries.
  void take_values(const std::uint32_t* entries, double* p, std::size_t count) const;

 private:
  /// Within a piece, the level of f is linear in the probability.
  struct Line {
    double level;
    double slope;
  };

  const JointAxis& axis_;
  const Marginal& base_;
  std::vector<Interval> slots_;
  /// For each node, room for this many pieces: the probability where each starts, and its line.
  std::size_t span_;
  std::vector<double> starts_;
  std::vector<Line> lines_;
};

}  // namespace densketch
