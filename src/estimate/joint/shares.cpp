#include "estimate/joint/shares.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace densketch {
namespace {

constexpr std::size_t least_pieces = 512;
constexpr std::size_t least_pieces_per_cell = 4;

}  // namespace

Shares::Shares(const JointAxis& axis, const Marginal& base)
    : axis_(axis),
      base_(base),
      pieces_per_cell_(std::max(least_pieces_per_cell, least_pieces / axis.dimension().axis.nodes)),
      totals_(axis.dimension().extent(), 0.0) {
  const Axis& nodes = axis.dimension().axis;
  for (const Atom& slot : axis.slots()) {
    slot_levels_.push_back({integral(slot.box.low), integral(slot.box.high)});
    totals_[nodes.nodes + slot_levels_.size() - 1] = slot_levels_.back().width();
  }
  rising_slots_ = slot_levels_;
  std::ranges::sort(rising_slots_, {}, &Interval::low);

  // One more piece takes all that lies beyond each end.
  const Interval range = axis.positions();
  const std::size_t count = (nodes.nodes - 3) * pieces_per_cell_ + 2;
  const double length = 1 / real(pieces_per_cell_);
  double start = -infinity;
  double level = 0;
  for (std::size_t first = 0; first < count; first += block_rows) {
    BlockArray<double> middles;
    for (std::size_t i = 0; i < block_rows; ++i) {
      middles[i] = std::clamp(range.low + (real(first + i) - 0.5) * length, range.low, range.high);
    }
    Stencils stencils;
    BlockArray<double> normalisers;
    axis.stencils_at(middles.data(), block_rows, stencils, normalisers.data());
    for (std::size_t i = 0; i < std::min(block_rows, count - first); ++i) {
      const double end =
          first + i + 1 == count ? infinity : nodes.value(range.low + real(first + i) * length);
      const double mass = std::max(0.0, level_of(end) - level);
      Piece piece{start, level, static_cast<std::size_t>(stencils.first[i]), {}, {}};
      for (std::size_t k = 0; k < 4; ++k) {
        piece.heights[k] = stencils.weights[4 * i + k] / normalisers[i];
        piece.before[k] = totals_[piece.first + k];
        totals_[piece.first + k] += mass * piece.heights[k];
      }
      pieces_.push_back(piece);
      start = end;
      level += mass;
    }
  }
}

double Shares::integral(double x) const {
  return axis_.residual() != nullptr ? axis_.residual()->cdf(x) : base_.integral(x);
}

double Shares::level_of(double x) const {
  const double all = integral(x);
  double level = all;
  for (const Interval slot : slot_levels_) {
    level -= std::min(std::max(all, slot.low), slot.high) - slot.low;
  }
  return level;
}

std::size_t Shares::piece_of(double x) const {
  const double place = 1 + (axis_.dimension().axis.position(x) - 1) * real(pieces_per_cell_);
  return place > 0 ? static_cast<std::size_t>(std::min(place, real(pieces_.size() - 1))) : 0;
}

void Shares::add_nodes(Interval values, Parts& parts) const {
  const Piece& low = pieces_[piece_of(values.low)];
  const Piece& high = pieces_[piece_of(values.high)];
  const double into_low = level_of(values.low) - low.level;
  const double into_high = level_of(values.high) - high.level;
  const auto up_to = [&](const Piece& piece, double into, std::size_t entry) {
    if (entry < piece.first) return totals_[entry];
    const std::size_t k = entry - piece.first;
    return k < 4 ? piece.before[k] + into * piece.heights[k] : 0;
  };
  for (std::size_t entry = low.first; entry < high.first + 4; ++entry) {
    const double share = up_to(high, into_high, entry) - up_to(low, into_low, entry);
    if (share > 0) parts.push_back({entry, share});
  }
}

void Shares::add_slots(Interval values, Parts& parts) const {
  if (slot_levels_.empty()) return;
  const Interval levels{integral(values.low), integral(values.high)};
  for (std::size_t k = 0; k < slot_levels_.size(); ++k) {
    const double share =
        std::min(levels.high, slot_levels_[k].high) - std::max(levels.low, slot_levels_[k].low);
    if (share > 0) parts.push_back({axis_.dimension().axis.nodes + k, share});
  }
}

Parts Shares::within(Interval values) const {
  Parts parts;
  add_nodes(values, parts);
  add_slots(values, parts);
  return parts;
}

void Shares::for_each_stratum(Interval values, std::size_t most,
                              const std::function<void(double, const Parts&)>& visit) const {
  const std::size_t group = (pieces_.size() + most - 1) / most;
  const Interval body{pieces_[1].start, pieces_.back().start};
  const std::size_t last = piece_of(values.high);
  Parts parts;
  for (std::size_t first = piece_of(values.low); first <= last; first += group) {
    const Interval stratum{std::max(values.low, pieces_[first].start),
                           first + group > last ? values.high : pieces_[first + group].start};
    parts.clear();
    add_nodes(stratum, parts);
    const double middle =
        std::midpoint(std::max(stratum.low, body.low), std::min(stratum.high, body.high));
    if (!parts.empty()) visit(std::max(stratum.low, std::min(middle, stratum.high)), parts);
  }
  parts.clear();
  add_slots(values, parts);
  for (const Part part : parts) {
    visit(axis_.slots()[part.entry - axis_.dimension().axis.nodes].value, {part});
  }
}

Shares::Inverse::Inverse(const Shares& shares)
    : axis_(shares.axis_), base_(shares.base_), slots_(shares.rising_slots_) {
  // An entry's spline spans four cells, and the outer ones also have a piece for each tail.
  span_ = std::bit_ceil(4 * shares.pieces_per_cell_ + 2);
  const std::size_t nodes = axis_.dimension().axis.nodes;
  starts_.assign(nodes * span_, 2);
  lines_.resize(nodes * span_);
  std::vector<std::size_t> filled(nodes);
  for (const Piece& piece : shares.pieces_) {
    for (std::size_t k = 0; k < 4; ++k) {
      const std::size_t entry = piece.first + k;
      if (filled[entry] == span_) continue;
      const std::size_t place = entry * span_ + filled[entry]++;
      const double total = std::max(shares.totals_[entry], 1e-300);
      starts_[place] = piece.before[k] / total;
      lines_[place] = {piece.level, total / std::max(piece.heights[k], 1e-300)};
    }
  }
}

void Shares::Inverse::take_values(const std::uint32_t* entries, double* p,
                                  std::size_t count) const {
  const auto nodes = static_cast<std::uint32_t>(axis_.dimension().axis.nodes);
  // One step of every row's search at a time, so that none waits for another and nothing branches.
  BlockArray<std::uint32_t> places;
  for (std::size_t i = 0; i < count; ++i) {
    places[i] = std::min(entries[i], nodes - 1) * static_cast<std::uint32_t>(span_);
  }
  for (auto half = static_cast<std::uint32_t>(span_ / 2); half > 0; half /= 2) {
    for (std::size_t i = 0; i < count; ++i) {
      places[i] += half * static_cast<std::uint32_t>(starts_[places[i] + half] < p[i]);
    }
  }
  BlockArray<double> values;
  for (std::size_t i = 0; i < count; ++i) {
    double level = lines_[places[i]].level + (p[i] - starts_[places[i]]) * lines_[places[i]].slope;
    for (const Interval slot : slots_) level += level > slot.low ? slot.width() : 0;
    values[i] = std::clamp(level, 1e-16, 1 - 1e-16);
  }
  if (axis_.residual() != nullptr) {
    axis_.residual()->quantile(values.data(), count, values.data());
  } else {
    base_.take_values_at(values.data(), count);
  }
  for (std::size_t i = 0; i < count; ++i) {
    p[i] = entries[i] < nodes ? values[i]
                              : rescale(p[i], {0, 1}, axis_.slots()[entries[i] - nodes].box);
  }
}

}  // namespace densketch
