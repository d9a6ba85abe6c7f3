#include "analysis/nearest.h"

#include <limits>

#include "base/numbers.h"
#include "summary/block.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "analysis/nearest.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace densketch::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

Nearest::Spread offer_centre(Nearest& nearest, const Points& points, std::size_t centre,
                             std::uint32_t cell, std::size_t begin, std::size_t end) {
  constexpr hn::ScalableTag<float> d;
  constexpr hn::RebindToUnsigned<decltype(d)> du;
  const std::span<const float> place = points[centre];
  auto sum = hn::Zero(d);
  auto most = hn::Zero(d);
  for (std::size_t i = begin; i < end; i += hn::Lanes(d)) {
    auto squared = hn::Zero(d);
    for (std::size_t j = 0; j < place.size(); ++j) {
      const auto difference = hn::Sub(hn::Load(d, &points.column(j)[i]), hn::Set(d, place[j]));
      squared = hn::MulAdd(difference, difference, squared);
    }
    const auto before = hn::Load(d, &nearest.distances[i]);
    const auto is_nearer = hn::RebindMask(du, hn::Lt(squared, before));
    const auto cells = hn::Load(du, &nearest.cells[i]);
    hn::Store(hn::IfThenElse(is_nearer, hn::Set(du, cell), cells), du, &nearest.cells[i]);
    const auto least = hn::Min(squared, before);
    hn::Store(least, d, &nearest.distances[i]);
    sum = hn::Add(sum, least);
    most = hn::Max(most, least);
  }
  return {hn::GetLane(hn::SumOfLanes(d, sum)), hn::GetLane(hn::MaxOfLanes(d, most))};
}

}  // namespace densketch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace densketch {

HWY_EXPORT(offer_centre);

Nearest::Nearest(std::size_t count)
    : distances(count, std::numeric_limits<float>::infinity()),
      cells(round_up(count, max_lanes), 0) {
  distances.resize(cells.size(), 0);
}

Nearest::Spread Nearest::offer(const Points& points, std::size_t centre, std::uint32_t cell,
                               std::size_t begin, std::size_t end) {
  return HWY_DYNAMIC_DISPATCH(offer_centre)(*this, points, centre, cell, begin, end);
}

}  // namespace densketch
#endif
