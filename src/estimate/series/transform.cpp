#include "estimate/series/transform.h"

#include <algorithm>

namespace densketch {

Transform::Transform(const Wavelet& wavelet, std::size_t coarsest, std::size_t finest)
    : coarsest_(coarsest), finest_(finest) {
  const std::span<const double> taps = wavelet.filter();
  for (std::size_t k = 0; k < taps.size(); ++k) {
    filters_[0].push_back(taps[k]);
    filters_[1].push_back((k % 2 == 0 ? 1 : -1) * taps[taps.size() - 1 - k]);
  }
  for (const std::size_t filter : {0, 1}) {
    for (std::size_t k = taps.size(); k-- > 0;)
      phases_[filter][k % 2].push_back(filters_[filter][k]);
  }
}

// Tap k joins coarse entry p to fine entry 2p + k - overhang, where the overhang is the number of
// functions that start to the left of the box.

std::vector<Blend> Transform::analysis(std::size_t filter, std::size_t extent) const {
  const std::span<const double> taps = filters_[filter];
  const std::size_t overhang = taps.size() - 2;
  std::vector<Blend> blends((extent + overhang) / 2);
  for (std::size_t p = 0; p < blends.size(); ++p) {
    const std::size_t skipped = overhang - std::min(overhang, 2 * p);
    const std::size_t first = 2 * p + skipped - overhang;
    blends[p] = {first, taps.subspan(skipped, std::min(taps.size() - skipped, extent - first))};
  }
  return blends;
}

std::vector<Blend> Transform::synthesis(std::size_t filter, std::size_t extent) const {
  std::vector<Blend> blends(extent);
  for (std::size_t i = 0; i < extent; ++i) blends[i] = {i / 2, phases_[filter][i % 2]};
  return blends;
}

void Transform::analyse(Lattice scaling, const Visit& visit) const {
  descend(std::move(scaling), finest_, 0, 0, visit, /*rebuilds=*/false);
}

Lattice Transform::rebuild(Lattice scaling, const Visit& visit) const {
  return descend(std::move(scaling), finest_, 0, 0, visit, /*rebuilds=*/true);
}

Lattice Transform::descend(Lattice part, std::size_t level, std::size_t unsplit, std::size_t kind,
                           const Visit& visit, bool rebuilds) const {
  if (unsplit == 0) {
    if (kind != 0 || level == coarsest_) {
      visit({level, kind, part.values});
      return part;
    }
    unsplit = part.shape.size();
    --level;
  }
  // The last dimension goes first, as it has no long runs and the first split is the least work.
  const std::size_t dimension = unsplit - 1;
  const std::size_t extent = part.shape[dimension];
  std::array<Lattice, 2> halves;
  for (const std::size_t filter : {0, 1}) {
    const Lattice half = descend(blended(part, dimension, analysis(filter, extent)), level,
                                 dimension, kind | filter << dimension, visit, rebuilds);
    if (rebuilds) halves[filter] = blended(half, dimension, synthesis(filter, extent));
  }
  Buffer<double>& sum = halves[0].values;
  std::ranges::transform(sum, halves[1].values, sum.begin(), std::plus());
  return std::move(halves[0]);
}

}  // namespace densketch
