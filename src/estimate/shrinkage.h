#pragma once

#include <cstddef>
#include <span>

namespace densketch {

// The steps of the estimator that treat each entry of a lattice by itself, or with its neighbours.

/// out = 1 / (mass + least): the precision of a coefficient, whose noise follows the local mass.
void noise_precision(std::span<const float> mass, float least, float* out);

/// out = coefficient^2 * precision * scale: its energy as a multiple of the noise's.
void signal_energy(std::span<const float> coefficients, const float* precision, float scale,
                   float* out);

bool exceeds(std::span<const float> energy, float threshold);

/// Multiplies by 1 - (threshold / energy)^2, or by 0 where the energy is below the threshold.
void shrink(std::span<float> coefficients, const float* energy, float threshold);

/// sums += (share * mass + least)^-2. Over all scales, the sum's inverse root is a soft minimum.
void add_squared_precision(std::span<const float> mass, float share, float least, float* sums);
void inverse_root(std::span<float> values);

/// Undoes the blur of linear binning and of the spline along the dimension with this stride. Mass
/// moves between neighbours, less than half of the lesser one, so a spike grows no negative lobes.
/// `flux` is scratch of the same size.
void sharpen(std::span<float> values, std::size_t stride, float* flux);

}  // namespace densketch
