#pragma once

#include <cstddef>
#include <span>

namespace densketch {

/// Reads out[i] = sum_k taps[k] * in[i + first + k * step].
///
/// Indices wrap round the whole array, so a lattice of any shape is filtered along any dimension
/// by the choice of `step` alone. The end of one line then runs on into the next, which is as good
/// as a periodic boundary: both ends are margins, and the filters still commute.
struct Filter {
  /// 4, 5, 8 or 9 of them.
  std::span<const float> taps;
  std::ptrdiff_t first = 0;
  std::ptrdiff_t step = 1;

  Filter adjoint() const { return {taps, -first, -step}; }
};

void apply(const Filter& filter, std::span<const float> in, float* out);
/// Adds to `out`. For filters of 8 taps.
void apply_and_add(const Filter& filter, std::span<const float> in, float* out);

/// out[i] = the sum over k < 4 of weights[k] * in[i + k * count], for i < count.
void blend_slabs(const float* in, const float* weights, std::size_t count, float* out);

/// The fewest entries of a lattice that are worth a thread of their own in one pass.
inline constexpr std::size_t parallel_grain = 16384;

struct Totals {
  double sum = 0;
  double squares = 0;
};
Totals totals_of(std::span<const float> values);

}  // namespace densketch
