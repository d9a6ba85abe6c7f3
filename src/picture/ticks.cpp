#include <algorithm>
#include <cmath>
#include <functional>

#include "base/address.h"
#include "base/numbers.h"
#include "picture/axis.h"
#include "picture/labels.h"
#include "picture/round_values.h"

namespace densketch::picture {
namespace {

/// The space between labels, in characters or in lines: that which looks easy between round values,
/// and the least between separate values, which each need their name.
struct Clearance {
  double characters;
  double lines;
};
constexpr Clearance easy{3.5, 1.99};
constexpr Clearance tight{1.5, 0.99};

struct Ruler {
  const Axis& axis;
  double room;
  Labels labels;

  bool clear(const Tick& a, const Tick& b, Clearance clearance) const {
    const double needed = labels == Labels::stacked
                              ? clearance.lines
                              : real(a.label.size() + b.label.size()) / 2 + clearance.characters;
    return std::abs(a.position - b.position) * room >= needed && a.label != b.label;
  }

  bool can_spell(double value) const {
    return axis.notation != Notation::address || Address::of_number(value);
  }

  /// Empty unless they all fit.
  std::vector<Tick> placed(const std::vector<RoundValue>& values) const {
    std::vector<Tick> ticks;
    for (const auto [value, resolution] : values) {
      if (!can_spell(value)) continue;
      Tick tick{value, axis.position(value), tick_label(axis.notation, value, resolution)};
      if (!ticks.empty() && !clear(ticks.back(), tick, easy)) return {};
      ticks.push_back(std::move(tick));
    }
    return ticks;
  }

  std::vector<Tick> along(const Axis::Piece& piece) const {
    Interval within = piece.values;
    const double middle = axis.value((piece.positions.low + piece.positions.high) / 2);
    if (piece.is_lone) {
      const auto distance = [&](const Axis::Mark& mark) { return std::abs(mark.value - middle); };
      const Axis::Mark mark = std::ranges::min(axis.marks, {}, distance);
      return {{mark.value, axis.position(mark.value), axis.label(mark)}};
    }
    // The margin of a column with no negative value gets no negative tick.
    if (axis.range.low >= 0) within.low = std::max(within.low, 0.0);
    // A network ends where the next would start, and that is not its name.
    if (axis.is_list) within.high -= within.width() / 10;
    if (axis.notation == Notation::time_of_day) within.high = std::min(within.high, day - 1);

    std::vector<Tick> best;
    for (std::size_t level = 0; axis.is_log() && level < ladder_levels && best.empty(); ++level) {
      best = placed(ladder_values(within, axis.centre, axis.knee, level));
    }
    if (best.size() >= 2) return best;
    const double finest =
        std::max({axis.step, axis.notation == Notation::date ? day : 0, 1e-15 * std::abs(middle)});
    const double most = room * piece.positions.width() / (labels == Labels::stacked ? 2 : 5);
    for (double count = std::max(most, 1.0); count >= 1;) {
      const double spacing = std::max(within.width() / count, finest);
      const std::vector<Tick> even = placed(even_values(axis.notation, within, spacing));
      if (!even.empty()) return even;
      count /= 1.25;
    }
    if (!can_spell(middle)) return {};
    const double resolution = std::max(within.width() / 4, finest);
    return {{middle, axis.position(middle), rounded_label(axis.notation, middle, resolution)}};
  }
};

}  // namespace

std::vector<Tick> Axis::ticks(double room, Labels labels) const {
  const Ruler ruler{*this, room, labels};
  std::vector<Piece> heaviest_first = pieces;
  std::ranges::stable_sort(heaviest_first, std::greater(), &Piece::mass);
  std::vector<Tick> all;
  for (const Piece& piece : heaviest_first) {
    for (const Tick& tick : ruler.along(piece)) {
      const auto is_clear = [&](const Tick& other) { return ruler.clear(tick, other, tight); };
      if (std::ranges::all_of(all, is_clear)) all.push_back(tick);
    }
  }
  std::ranges::sort(all, {}, &Tick::position);
  return all;
}

}  // namespace densketch::picture
