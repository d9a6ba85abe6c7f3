#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "picture/axis.h"
#include "picture/labels.h"

namespace densketch::picture {
namespace {

/// Interpolates between the ends of the pieces, from one of their two coordinates to the other.
template <class From, class To>
double interpolate(std::span<const Axis::Piece> pieces, double x, From from, To to) {
  const auto piece = std::ranges::find_if(pieces.begin(), pieces.end() - 1,
                                          [&](const auto& each) { return x <= from(each).high; });
  Interval source = from(*piece);
  Interval target = to(*piece);
  if (piece != pieces.begin() && x < source.low) {
    source = {from(piece[-1]).high, source.low};
    target = {to(piece[-1]).high, target.low};
  }
  return target.low + (x - source.low) / source.width() * target.width();
}

auto warped_ends(const Axis& axis) {
  return [&axis](const Axis::Piece& piece) {
    return Interval{axis.warped(piece.values.low), axis.warped(piece.values.high)};
  };
}

Interval positions_of(const Axis::Piece& piece) { return piece.positions; }

}  // namespace

std::size_t cell_at(double position, std::size_t cells) {
  return position > 0 ? static_cast<std::size_t>(std::min(position * real(cells), real(cells - 1)))
                      : 0;
}

Axis Axis::linear(Interval values) { return {.range = values, .pieces = {{values, {0, 1}}}}; }

double Axis::warped(double value) const {
  return is_log() ? std::asinh((value - centre) / knee) : value;
}

double Axis::unwarped(double warped) const {
  return is_log() ? centre + knee * std::sinh(warped) : warped;
}

double Axis::position(double value) const {
  return interpolate(pieces, warped(value), warped_ends(*this), positions_of);
}

double Axis::value(double position) const {
  return unwarped(interpolate(pieces, position, positions_of, warped_ends(*this)));
}

Interval Axis::stretch(Interval values) const {
  const auto place = [&](double end) {
    // A discrete value reaches half a step to each side.
    const double site = step > 0 ? std::ceil((end - range.low) / step - 1e-6) : 0;
    return std::clamp(position(step > 0 ? range.low + (site - 0.5) * step : end), 0.0, 1.0);
  };
  return {place(values.low), place(values.width() == 0 ? values.high + step : values.high)};
}

std::string Axis::label(const Mark& mark) const { return exact_label(notation, mark.value); }

std::string Axis::cell_label(std::size_t cell, std::size_t cells) const {
  const Interval span{real(cell) / real(cells), real(cell + 1) / real(cells)};
  const double middle = (span.low + span.high) / 2;
  for (const Mark& mark : marks) {
    const double at = position(mark.value);
    if (span.contains(at) || std::abs(at - middle) <= mark.width / 2) return label(mark);
  }
  const double resolution = std::max(value(span.high) - value(span.low), step);
  return rounded_label(notation, value(middle), resolution);
}

std::vector<double> Axis::breaks() const {
  std::vector<double> found;
  // Separate values, and networks, are not expected to lie at true distances.
  for (std::size_t i = 1; i < pieces.size() && !is_list; ++i) {
    if (pieces[i - 1].is_lone && pieces[i].is_lone) continue;
    found.push_back((pieces[i - 1].positions.high + pieces[i].positions.low) / 2);
  }
  return found;
}

bool Axis::is_separate_values() const {
  double width = 0;
  for (const Mark& mark : marks) width += mark.width;
  return width > 0.5 || is_list;
}

bool Axis::is_plain() const {
  return !is_log() && notation == Notation::number && pieces.size() == 1 && !is_separate_values();
}

std::string Axis::note() const {
  return is_log() ? "log scale"
                  : time_context(notation,
                                 {std::max(value(0), range.low), std::min(value(1), range.high)});
}

std::string Axis::title(std::string_view name) const {
  return std::string(name) + (note().empty() ? "" : " (" + note() + ")");
}

}  // namespace densketch::picture
