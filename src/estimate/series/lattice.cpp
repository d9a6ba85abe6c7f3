#include "estimate/series/lattice.h"

#include <functional>
#include <numeric>

#include "base/threads.h"
#include "estimate/filter.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "estimate/series/lattice.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace densketch::HWY_NAMESPACE {

/// Writes slabs [begin, end) of the result. A slab is the `stride` entries of the later dimensions,
/// and a line of the input has `extent` of them.
void blend_lines(const double* in, std::size_t extent, std::size_t stride,
                 std::span<const Blend> blends, std::size_t begin, std::size_t end, double* out) {
  const double* line = in + begin / blends.size() * extent * stride;
  for (std::size_t slab = begin, index = begin % blends.size(); slab < end; ++slab) {
    const std::span<const double> weights = blends[index].weights;
    const double* source = line + blends[index].first * stride;
    for_lanes<double>(0, stride, [&](auto d, std::size_t i) HWY_ATTR {
      auto sum = hn::Zero(d);
      for (std::size_t k = 0; k < weights.size(); ++k) {
        sum = hn::MulAdd(hn::Set(d, weights[k]), hn::LoadU(d, source + k * stride + i), sum);
      }
      hn::StoreU(sum, d, out + slab * stride + i);
    });
    if (++index == blends.size()) {
      index = 0;
      line += extent * stride;
    }
  }
}

}  // namespace densketch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace densketch {

HWY_EXPORT(blend_lines);

Lattice blended(const Lattice& lattice, std::size_t dimension, std::span<const Blend> blends) {
  const auto product = [](std::span<const std::size_t> extents) {
    return std::reduce(extents.begin(), extents.end(), std::size_t{1}, std::multiplies());
  };
  Lattice result{lattice.shape};
  result.shape[dimension] = blends.size();
  result.values.resize(product(result.shape));
  const std::size_t stride = product(std::span(result.shape).subspan(dimension + 1));
  for_ranges(result.values.size() / stride, 1 + parallel_grain / stride,
             [&](std::size_t begin, std::size_t end) {
               HWY_DYNAMIC_DISPATCH(blend_lines)
               (lattice.values.data(), lattice.shape[dimension], stride, blends, begin, end,
                result.values.data());
             });
  return result;
}

}  // namespace densketch
#endif
