#include "estimate/series/threshold.h"

#include <algorithm>
#include <cmath>

#include "estimate/series/transform.h"

namespace densketch {
namespace {

/// The paper leaves j0 open. Below this level the coefficients of a bell that fills the box are so
/// large that they raise the threshold above all the finer ones.
constexpr std::size_t usual_coarsest_level = 4;

double deviation_of_details(const Transform& transform, const Lattice& scaling) {
  double count = 0;
  double sum = 0;
  double squares = 0;
  transform.analyse(scaling, [&](const Band& band) {
    if (band.kind == 0) return;
    count += real(band.values.size());
    for (const double value : band.values) {
      sum += value;
      squares += value * value;
    }
  });
  return std::sqrt(std::max(0.0, squares - sum * sum / count) / count);
}

}  // namespace

Lattice scaling_coefficients(const SeriesSums& sums) {
  const Basis& basis = sums.basis();
  const double height = basis.height();
  const double weight = sums.counts().weight;
  Lattice scaling{std::vector(basis.rank(), basis.extent()), Buffer<double>(basis.size())};
  std::ranges::transform(sums.sums(), scaling.values.begin(),
                         [=](double sum) { return sum / weight * height; });
  return scaling;
}

std::size_t coarsest_level(std::size_t finest) {
  return finest == 0 ? 0 : std::min(usual_coarsest_level, finest - 1);
}

Lattice thresholded(const SeriesSums& sums, Threshold rule) {
  Lattice scaling = scaling_coefficients(sums);
  const std::size_t level = sums.basis().level;
  if (rule == Threshold::none || level == 0) return scaling;
  const Transform transform(sums.basis().wavelet(), coarsest_level(level), level);
  const double threshold =
      deviation_of_details(transform, scaling) * std::sqrt(2 * std::log(sums.counts().worth()));
  const double shrinkage = rule == Threshold::soft ? threshold : 0;
  return transform.rebuild(std::move(scaling), [=](const Band& band) {
    if (band.kind == 0) return;
    for (double& value : band.values) {
      value = std::abs(value) < threshold ? 0 : value - std::copysign(shrinkage, value);
    }
  });
}

}  // namespace densketch
