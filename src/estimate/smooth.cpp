#include "estimate/smooth.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "estimate/denoise.h"
#include "estimate/shrinkage.h"

namespace densketch {
namespace {

/// The variance, in squared cells, that linear binning and the spline add: 1/6 and 1/3.
constexpr double blur_of_lattice = 0.5;

/// Lowers to the floor each connected region above it that holds less than half a row. Such
/// regions are the wavelet's ringing, and would become false mass.
void drop_empty_islands(Field& mean, const Field& floor, const Field& counts) {
  // Runs of entries above the floor, joined into regions by union-find.
  struct Run {
    std::size_t begin;
    std::size_t end;
    std::size_t parent;
    double rows;
  };
  std::vector<Run> runs;
  const auto above = [&](std::size_t i) { return mean.values[i] > floor.values[i]; };
  for (std::size_t i = 0; i < mean.size(); ++i) {
    if (!above(i)) continue;
    Run run{.begin = i, .end = i, .parent = runs.size(), .rows = 0};
    float rows = 0;
    for (; i < mean.size() && above(i); ++i) rows += counts.values[i];
    run.end = i;
    run.rows = rows;
    runs.push_back(run);
  }
  const auto root = [&](std::size_t run) {
    while (runs[run].parent != run) run = runs[run].parent = runs[runs[run].parent].parent;
    return run;
  };
  for (std::size_t dimension = 0; dimension + 1 < mean.rank(); ++dimension) {
    const std::size_t stride = mean.stride(dimension);
    for (std::size_t a = 0, b = 0; a < runs.size() && b < runs.size();) {
      if (runs[a].begin + stride < runs[b].end && runs[b].begin < runs[a].end + stride) {
        const std::size_t kept = root(a);
        const std::size_t joined = root(b);
        runs[joined].parent = kept;
        if (kept != joined) runs[kept].rows += runs[joined].rows;
      }
      ++(runs[a].end + stride < runs[b].end ? a : b);
    }
  }
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (runs[root(i)].rows >= 0.5) continue;
    std::fill_n(&mean.values[runs[i].begin], runs[i].end - runs[i].begin, 0.0F);
  }
}

}  // namespace

Field smooth(const Field& counts, double extent, std::span<const double> blur) {
  // Coarser levels would only see the data as one lump.
  constexpr double levels = std::max(1.0, std::round(std::log2(extent) - 2));
  auto [mean, floor] = denoise(counts, static_cast<std::size_t>(levels));
  Buffer<float> flux(mean.size());
  for (std::size_t j = 0; j < mean.rank(); ++j) {
    sharpen(mean.values, mean.stride(j), blur_of_lattice + blur[j], flux.data());
  }
  drop_empty_islands(mean, floor, counts);
  for (std::size_t i = 0; i < mean.size(); ++i) {
    mean.values[i] = std::max(mean.values[i], floor.values[i]);
  }
  return std::move(mean);
}

}  // namespace densketch
