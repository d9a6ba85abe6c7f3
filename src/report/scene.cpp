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
  std::vector<Side> sides;
  for (const Finding& finding : findings)
    sides.insert(sides.end(), finding.box.begin(), finding.box.end());
  std::ranges::stable_sort(drawn, {}, [&](std::size_t column) {
    return std::ranges::find(sides, column, &Side::column);
  });
  std::vector<picture::Axis> axes(drawn.size());
  for_each_task(drawn.size(), [&](std::size_t i) {
    std::vector<Interval> of_interest;
    for (const Side& side : sides) {
      if (side.column == drawn[i]) of_interest.push_back(side.range);
    }
    axes[i] = picture::Axis::of(densities, drawn[i], style, of_interest);
  });
  return axes;
}

std::vector<picture::HeatMap> Scene::heat_maps(picture::Axis x, picture::Axis y,
                                               std::size_t cells) const {
  if (!fit_pair) return picture::heat_maps(densities, x, y, cells, cells);
  const std::vector<Density> pairs = fit_pair(x.column, y.column);
  x.column = 0;
  y.column = 1;
  return picture::heat_maps(pairs, x, y, cells, cells);
}

}  // namespace densketch::report
