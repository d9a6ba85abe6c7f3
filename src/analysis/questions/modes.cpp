// Draws are joined to their neighbours, the highest paths first. Two hills stay apart if the path
// between them dips well below both tops. The top of each is then found by climbing.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/questions/questions.h"

namespace densketch {
namespace {

constexpr std::size_t surveyed_rows = 2048;
constexpr std::size_t neighbours = 8;
/// The points along a path at which the density is looked at.
constexpr std::size_t path_points = 3;
constexpr std::size_t long_path_points = 64;
/// A valley must lie this far below the lower top, in logarithms; and a hill hold this mass.
constexpr double least_depth = 0.12;
constexpr double least_mass = 0.005;
/// A climb ends when its step has shrunk to this share of a column's spread.
constexpr double last_step = 1e-5;

struct Path {
  std::size_t from;
  std::size_t to;
  double lowest = 0;
};

std::vector<double> spreads_of(const Model& model) {
  std::vector<double> spreads;
  for (std::size_t j = 0; j < model.rank(); ++j) {
    const double middle = model.quantile(j, 0.9) - model.quantile(j, 0.1);
    const double whole = model.quantile(j, 1) - model.quantile(j, 0);
    spreads.push_back(middle > 0 ? middle : whole > 0 ? whole : 1);
  }
  return spreads;
}

void add_points_between(std::span<const double> from, std::span<const double> to, std::size_t count,
                        std::vector<double>& points) {
  for (std::size_t k = 1; k <= count; ++k) {
    for (std::size_t j = 0; j < from.size(); ++j) {
      points.push_back(std::lerp(from[j], to[j], real(k) / real(count + 1)));
    }
  }
}

/// From each draw to its nearest neighbours, and to the nearest that is higher, so that all join
/// up.
std::vector<Path> paths_of(const Model& model, const Survey& survey,
                           std::span<const double> spreads) {
  const std::vector<double>& heights = survey.heights;
  std::vector<Path> paths(heights.size() * (neighbours + 1));
  for_ranges(heights.size(), 64, [&](std::size_t begin, std::size_t end) {
    std::vector<std::pair<double, std::size_t>> others(heights.size());
    for (std::size_t i = begin; i < end; ++i) {
      std::pair higher{infinity, i};
      for (std::size_t k = 0; k < others.size(); ++k) {
        double distance = 0;
        for (std::size_t j = 0; j < survey.width; ++j) {
          const double apart = (survey.row(i)[j] - survey.row(k)[j]) / spreads[j];
          distance += apart * apart;
        }
        others[k] = {k == i ? infinity : distance, k};
        if (std::pair(heights[k], k) > std::pair(heights[i], i))
          higher = std::min(higher, others[k]);
      }
      std::ranges::partial_sort(others, others.begin() + neighbours);
      others[neighbours] = higher;
      for (std::size_t k = 0; k <= neighbours; ++k) {
        paths[i * (neighbours + 1) + k] = {i, others[k].second};
      }
    }
  });
  std::vector<double> points;
  for (const Path& path : paths) {
    add_points_between(survey.row(path.from), survey.row(path.to), path_points, points);
  }
  const std::vector<double> along = heights_at(model, points);
  for (std::size_t i = 0; i < paths.size(); ++i) {
    paths[i].lowest =
        std::min({heights[paths[i].from], heights[paths[i].to],
                  std::ranges::min(std::span(along).subspan(i * path_points, path_points))});
  }
  std::ranges::stable_sort(paths, std::greater(), &Path::lowest);
  return paths;
}

/// The top draw of each hill, with the hill's mass.
std::vector<Mode> hills_of(const Survey& survey, std::span<const Path> paths) {
  const std::vector<double>& heights = survey.heights;
  std::vector<std::size_t> above(heights.size());
  std::iota(above.begin(), above.end(), 0);
  std::vector<double> masses(heights.size(), 1 / real(heights.size()));
  const auto top_of = [&](std::size_t i) {
    while (above[i] != i) i = above[i] = above[above[i]];
    return i;
  };
  for (const Path& path : paths) {
    const auto [lower, higher] = std::ranges::minmax({top_of(path.from), top_of(path.to)}, {},
                                                     [&](std::size_t i) { return heights[i]; });
    if (lower == higher) continue;
    const bool is_deep = heights[lower] - path.lowest > least_depth;
    if (is_deep && std::min(masses[lower], masses[higher]) >= least_mass) continue;
    // A spike with next to no mass is not the top of the hill that it stands on.
    const bool is_spike = is_deep && masses[higher] < masses[lower];
    above[is_spike ? higher : lower] = is_spike ? lower : higher;
    masses[lower] = masses[higher] = masses[lower] + masses[higher];
  }
  std::vector<Mode> hills;
  for (std::size_t i = 0; i < heights.size(); ++i) {
    if (above[i] != i) continue;
    hills.push_back({{survey.row(i).begin(), survey.row(i).end()}, heights[i], masses[i]});
  }
  return hills;
}

/// Compass search. Each round tries a step either way along each column, and then all the steps
/// that helped at once, which is what makes headway among many columns.
void climb(const Model& model, std::span<const double> spreads, Mode& mode) {
  const std::size_t width = model.rank();
  for (double step = 0.05; step > last_step;) {
    std::vector<double> trials;
    for (std::size_t k = 0; k < 2 * width; ++k) {
      trials.insert(trials.end(), mode.point.begin(), mode.point.end());
      const Marginal& column = model.column(k / 2);
      double& x = trials[k * width + k / 2];
      x = column.settled(x +
                         (k % 2 == 0 ? 1 : -1) * std::max(step * spreads[k / 2], column.unit()));
    }
    std::vector<double> heights = heights_at(model, trials);
    std::vector<double> together = mode.point;
    for (std::size_t k = 0; k < 2 * width; ++k) {
      if (heights[k] > mode.density) together[k / 2] = trials[k * width + k / 2];
    }
    trials.insert(trials.end(), together.begin(), together.end());
    heights.push_back(heights_at(model, together)[0]);
    const auto best = static_cast<std::size_t>(std::ranges::max_element(heights) - heights.begin());
    if (!(heights[best] > mode.density + 1e-7)) {
      step /= 2;
      continue;
    }
    std::copy_n(&trials[best * width], width, mode.point.begin());
    mode.density = heights[best];
  }
}

}  // namespace

std::vector<Mode> modes_of(const Model& model) {
  const std::vector<double> spreads = spreads_of(model);
  const Survey survey(model, surveyed_rows);
  std::vector<Mode> hills = hills_of(survey, paths_of(model, survey, spreads));
  for_each_task(hills.size(), [&](std::size_t i) { climb(model, spreads, hills[i]); });

  // Among many columns the draws are far from any top, and two hills may prove to be one.
  std::ranges::stable_sort(hills, std::greater(), &Mode::density);
  std::vector<Mode> modes;
  for (const Mode& hill : hills) {
    const auto same = std::ranges::find_if(modes, [&](const Mode& higher) {
      std::vector<double> points;
      add_points_between(hill.point, higher.point, long_path_points, points);
      return hill.density - std::ranges::min(heights_at(model, points)) <= least_depth;
    });
    if (same == modes.end()) {
      modes.push_back(hill);
    } else {
      same->mass += hill.mass;
    }
  }
  for (Mode& mode : modes) mode.density = std::exp(mode.density);
  std::ranges::stable_sort(modes, std::greater(), &Mode::mass);
  return modes;
}

}  // namespace densketch
