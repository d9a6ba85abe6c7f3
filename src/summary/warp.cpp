#include "summary/warp.h"

#include <algorithm>
#include <cmath>

#include "base/numbers.h"

namespace densketch {
namespace {

/// Where the right-hand focus becomes the nearer one. The slopes agree there.
double handover(const Warp::Piece& left, const Focus& right) {
  const double lean = (right.scale - left.scale) / (right.centre - left.centre);
  return (left.centre + right.centre) / 2 + lean * (right.scale + left.scale) / 2;
}

}  // namespace

double Warp::Piece::operator()(double x) const {
  return offset + std::asinh(std::clamp((x - centre) / scale, -max_distance, max_distance));
}

Warp::Warp(std::vector<Focus> foci) {
  std::ranges::sort(foci, {}, [](const Focus& f) { return std::pair(f.centre, f.scale); });
  for (const Focus& focus : foci) {
    if (!pieces_.empty() && pieces_.back().centre == focus.centre) continue;
    // A focus that is nowhere the nearest drops out.
    while (pieces_.size() > 1 && handover(pieces_.back(), focus) <= pieces_.back().start) {
      pieces_.pop_back();
    }
    Piece piece{.start = -infinity, .centre = focus.centre, .scale = focus.scale, .offset = 0};
    if (!pieces_.empty()) {
      piece.start = handover(pieces_.back(), focus);
      piece.offset = pieces_.back()(piece.start) - piece(piece.start);
    }
    pieces_.push_back(piece);
  }
}

Warp Warp::shifted(double offset) const {
  Warp moved = *this;
  for (Piece& piece : moved.pieces_) {
    piece.start += offset;
    piece.centre += offset;
  }
  return moved;
}

const Warp::Piece& Warp::piece_at(double x) const {
  return *std::prev(std::partition_point(pieces_.begin() + 1, pieces_.end(),
                                         [&](const Piece& piece) { return piece.start <= x; }));
}

double Warp::operator()(double x) const { return is_linear() ? x : piece_at(x)(x); }

double Warp::inverse(double u) const {
  if (is_linear()) return u;
  const Piece& piece = *std::prev(std::partition_point(
      pieces_.begin() + 1, pieces_.end(), [&](const Piece& p) { return p(p.start) <= u; }));
  return piece.centre + piece.scale * std::sinh(u - piece.offset);
}

double Warp::slope(double x) const {
  if (is_linear()) return 1;
  const Piece& piece = piece_at(x);
  return 1 / std::hypot(x - piece.centre, piece.scale);
}

}  // namespace densketch
