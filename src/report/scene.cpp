#include "report/scene.h"

#include <algorithm>
#include <numeric>

#include "base/threads.h"

namespace densketch::report {

std::vector<picture::Axis> Scene::axes() const {
  std::vector<std::size_t> drawn = columns;
  if (drawn.empty()) {
    drawn.resize(names.size());
    std::iota(drawn.begin(), drawn.end(), 0);
  }
  std::ranges::stable_partition(drawn, [&](std::size_t column) {
    return std::ranges::count(box, column, &Side::column) > 0;
  });
  std::vector<picture::Axis> axes(drawn.size());
  for_each_task(drawn.size(), [&](std::size_t i) {
    std::vector<Interval> of_interest;
    for (const Side& side : box) {
      if (side.column == drawn[i]) of_interest.push_back(side.values);
    }
    axes[i] = picture::Axis::of(densities, drawn[i], style, of_interest);
  });
  return axes;
}

}  // namespace densketch::report
