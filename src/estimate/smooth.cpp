#include "estimate/smooth.h"

#include <algorithm>
#include <cmath>

#include "estimate/denoise.h"
#include "estimate/shrinkage.h"

namespace densketch {
namespace {

/// Adjacent entries that lie above the floor. `parent` joins runs into regions, by union-find.
struct Run {
  std::size_t begin;
  std::size_t end;
  double rows;
  std::size_t parent = 0;
};

std::vector<Run> runs_above(const Field& mean, const Field& floor, const Field& counts) {
  const auto in_slice = [&](std::size_t begin, std::size_t end) {
    std::vector<Run> runs;
    for (std::size_t i = begin; i < end; ++i) {
      const std::size_t first = i;
      float rows = 0;
      for (; i < end && mean.values[i] > floor.values[i]; ++i) rows += counts.values[i];
      if (i > first) runs.push_back({first, i, rows});
    }
    return runs;
  };
  std::vector<Run> runs;
  for (const std::vector<Run>& slice : map_slices(mean.size(), parallel_grain, in_slice)) {
    for (const Run& run : slice) {
      if (runs.empty() || runs.back().end != run.begin)
        runs.push_back({run.begin, 0, 0, runs.size()});
      runs.back().end = run.end;
      runs.back().rows += run.rows;
    }
  }
  return runs;
}

/// Clears each connected region above the floor that holds less than half a row. Such regions are
/// the wavelet's ringing, and would become false mass.
void drop_empty_islands(Field& mean, const Field& floor, const Field& counts) {
  std::vector<Run> runs = runs_above(mean, floor, counts);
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

Field smooth(const Field& counts, double extent) {
  // Coarser levels would only see the data as one lump.
  const double levels = std::max(1.0, std::round(std::log2(extent) - 2));
  auto [mean, floor] = denoise(counts, static_cast<std::size_t>(levels));
  Buffer<float> flux(mean.size());
  for (std::size_t j = 0; j < mean.rank(); ++j) {
    sharpen(mean.values, mean.stride(j), flux.data());
  }
  drop_empty_islands(mean, floor, counts);
  generate(mean.values, [own = mean.values.data(), least = floor.values.data()](std::size_t i) {
    return std::max(own[i], least[i]);
  });
  return std::move(mean);
}

}  // namespace densketch
