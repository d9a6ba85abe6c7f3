#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace densketch {

/// A place where the data are dense, and how far that reaches.
struct Focus {
  double centre;
  double scale;
};

/// A smooth, increasing map u(x) that magnifies each focus: its slope is 1 / hypot(x - centre,
/// scale) for the nearest one. That makes it linear near a focus and logarithmic far from all, so
/// tails, outliers and the gaps between clusters take few cells. With no focus it is the identity.
class Warp {
 public:
  static constexpr std::size_t max_foci = 64;
  /// Distances are cut at this many scales, short of overflow.
  static constexpr double max_distance = 1e290;

  /// From `start` on, u = offset + asinh((x - centre) / scale).
  struct Piece {
    double start;
    double centre;
    double scale;
    double offset;

    double operator()(double x) const;
    bool operator==(const Piece&) const = default;

    template <class Archive>
    void fields(Archive& archive) {
      archive(start, centre, scale, offset);
      archive.require(scale > 0);
    }
  };

  Warp() = default;
  explicit Warp(std::vector<Focus> foci);

  double operator()(double x) const;
  double inverse(double u) const;
  double slope(double x) const;

  /// The same map, of values that are greater by `offset`. It must not be the identity.
  Warp shifted(double offset) const;

  bool is_linear() const { return pieces_.empty(); }
  std::span<const Piece> pieces() const { return pieces_; }
  bool operator==(const Warp&) const = default;

  template <class Archive>
  void fields(Archive& archive) {
    archive(pieces_);
    archive.require(pieces_.size() <= max_foci);
  }

 private:
  const Piece& piece_at(double x) const;

  std::vector<Piece> pieces_;
};

}  // namespace densketch
