// A loop over vectors, compiled once for each CPU target.
#if defined(DENSKETCH_BASE_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DENSKETCH_BASE_LANES_INL_H
#undef DENSKETCH_BASE_LANES_INL_H
#else
#define DENSKETCH_BASE_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <cstddef>

HWY_BEFORE_NAMESPACE();
namespace densketch::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Calls `body(d, i)` for whole vectors of [begin, end), and then for single lanes. Both round
/// alike, so a result does not depend on how threads split the range.
template <class T, class Body>
HWY_INLINE void for_lanes(std::size_t begin, std::size_t end, Body body) {
  const hn::ScalableTag<T> d;
  std::size_t i = begin;
  for (; i + hn::Lanes(d) <= end; i += hn::Lanes(d)) body(d, i);
  for (; i < end; ++i) body(hn::CappedTag<T, 1>(), i);
}

}  // namespace densketch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
