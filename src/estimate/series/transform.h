#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "estimate/series/lattice.h"
#include "summary/series/wavelet.h"

namespace densketch {

/// The coefficients of one kind of function at one level, laid out as a `Basis` of that level is.
struct Band {
  std::size_t level;
  /// Bit j is set if column j's factor is the wavelet. With none set, it is the scaling function.
  std::size_t kind;
  std::span<double> values;
};

/// The fast wavelet transform, from the scaling coefficients of a fine level to the wavelet
/// coefficients of the levels below it and the scaling coefficients of the coarsest.
///
/// Nothing wraps round: each level has every function whose support meets the box. In eight columns
/// that can be ten times as many as went in, so the bands are visited one at a time.
class Transform {
 public:
  using Visit = std::function<void(const Band&)>;

  Transform(const Wavelet& wavelet, std::size_t coarsest, std::size_t finest);

  void analyse(Lattice scaling, const Visit& visit) const;
  /// Lets `visit` change each band, and returns the fine coefficients of the changed series.
  Lattice rebuild(Lattice scaling, const Visit& visit) const;

 private:
  /// `part` is of level `level`, and already split along the dimensions from `unsplit` on.
  Lattice descend(Lattice part, std::size_t level, std::size_t unsplit, std::size_t kind,
                  const Visit& visit, bool rebuilds) const;
  std::vector<Blend> analysis(std::size_t filter, std::size_t extent) const;
  std::vector<Blend> synthesis(std::size_t filter, std::size_t extent) const;

  std::size_t coarsest_;
  std::size_t finest_;
  /// The scaling filter and the wavelet's.
  std::array<std::vector<double>, 2> filters_;
  /// For each, its even taps and its odd ones, reversed.
  std::array<std::array<std::vector<double>, 2>, 2> phases_;
};

}  // namespace densketch
