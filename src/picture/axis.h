#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "densketch/density.h"

namespace densketch::picture {

enum class Spacing : std::uint8_t {
  /// Log-like where that shows far more of the shape.
  automatic,
  linear,
  log,
};

/// "auto", "linear" or "log".
Spacing parse_spacing(std::string_view name);

struct Style {
  Spacing spacing = Spacing::automatic;
  /// Multiplies the width over which detail is averaged. 0 averages nothing.
  double smooth = 1;

  /// Throws if `smooth` is out of range.
  void check() const;
};

/// Which of so many even cells a position is in, or is nearest to.
std::size_t cell_at(double position, std::size_t cells);

struct Tick {
  double value = 0;
  double position = 0;
  std::string label = {};
};

/// Whether labels follow one another along a line, or each has a line of its own.
enum class Labels : std::uint8_t { in_line, stacked };

/// Lays a column's values along a picture, from position 0 to 1.
struct Axis {
  /// A stretch of values. The empty gaps between pieces are cut short.
  struct Piece {
    Interval values;
    Interval positions;
    /// Its share of the rows.
    double mass = 1;
    /// Whether it is there for the one value at its middle.
    bool is_lone = false;
  };

  /// A value that is drawn apart from the smooth part: a stem, or a stripe in a heat map.
  struct Mark {
    double value = 0;
    /// The length of axis that is its own. 0 if it stands within the smooth part.
    double width = 0;
  };

  /// Fits an axis to show the densities' bulk, and any of their mass that is in `of_interest`.
  static Axis of(std::span<const Density> densities, std::size_t column, const Style& style = {},
                 std::span<const Interval> of_interest = {});
  static Axis linear(Interval values);

  /// Inverses of one another, which carry on past the ends.
  double position(double value) const;
  double value(double position) const;

  /// The positions, from 0 to 1, of the values from `low` to just short of `high`, or else of the
  /// one value that both are.
  Interval stretch(Interval values) const;

  /// Round values, as many as fit in `room`: characters in line, or lines if stacked.
  std::vector<Tick> ticks(double room, Labels labels) const;
  /// The value at the middle of one of `cells` even cells, to the digits that a cell tells apart.
  std::string cell_label(std::size_t cell, std::size_t cells) const;
  std::string label(const Mark& mark) const;
  /// The positions at which to show that the axis is cut.
  std::vector<double> breaks() const;
  /// Whatever else is needed to read the ticks, such as "log scale"; and that after a name.
  std::string note() const;
  std::string title(std::string_view name) const;

  bool is_log() const { return knee > 0; }
  /// Whether it is mostly marks with room of their own, which its ticks then name.
  bool is_separate_values() const;
  /// Whether it is an even, unbroken line of numbers, with any value a fair place for a tick.
  bool is_plain() const;
  /// What is even along a piece: the value itself, or asinh((value - centre) / knee).
  double warped(double value) const;
  double unwarped(double warped) const;

  std::size_t column = 0;
  Notation notation = Notation::number;
  /// The spacing of a discrete column's values, or 0.
  double step = 0;
  /// The least and greatest value of the data; and those of them at which the density stops short.
  Interval range = {};
  Interval walls = {};
  /// Whether the values are more like names than amounts, as addresses are. Each mark then stands
  /// alone, and distances mean nothing.
  bool is_list = false;
  double centre = 0;
  double knee = 0;
  /// In order of value.
  std::vector<Piece> pieces = {};
  std::vector<Mark> marks = {};
  /// The standard deviation of the averaging, as a share of the axis, and `Style::smooth`.
  double blur = 0;
  double smooth = 1;
};

}  // namespace densketch::picture
