#include "analysis/change/boxes.h"

#include <cmath>
#include <optional>
#include <utility>

#include "analysis/change/kernels.h"

namespace densketch::change {
namespace {

constexpr int sweeps = 4;
/// An end is left open if the box keeps this share of its deviate.
constexpr double open_share = 0.96;

std::vector<double> corner_sums(std::span<const float> cells, std::array<std::size_t, 2> sides) {
  const std::size_t stride = sides[1] + 1;
  std::vector<double> sums((sides[0] + 1) * stride);
  for (std::size_t i = 0; i < sides[0]; ++i) {
    double along = 0;
    for (std::size_t j = 0; j < sides[1]; ++j) {
      along += cells[i * sides[1] + j];
      sums[(i + 1) * stride + j + 1] = sums[i * stride + j + 1] + along;
    }
  }
  return sums;
}

}  // namespace

BoxSearch::BoxSearch(const Layout& layout, const Panel& panel, const Counts& after,
                     const Counts& before)
    : sides_{panel.side(), panel.rank() == 2 ? panel.side() : 1},
      is_text_{layout.rulers()[panel.first].is_text(),
               panel.rank() == 2 && layout.rulers()[panel.second].is_text()},
      after_(corner_sums(after.of(panel), sides_)),
      before_(corner_sums(before.of(panel), sides_)) {}

Runs BoxSearch::dyadic(std::size_t level, std::size_t member) const {
  const std::size_t width = sides_[0] >> level;
  const auto run = [&](std::size_t index) { return Run{index * width, (index + 1) * width}; };
  if (sides_[1] == 1) return {run(member), Run()};
  return {run(member >> level), run(member % (std::size_t{1} << level))};
}

Box BoxSearch::measure(Runs runs) const {
  const auto rows_in = [&](const std::vector<double>& sums) {
    const auto band = [&](std::size_t i) {
      return sums[i * (sides_[1] + 1) + runs[1].end] - sums[i * (sides_[1] + 1) + runs[1].first];
    };
    return std::max(0.0, band(runs[0].end) - band(runs[0].first));
  };
  const double a = rows_in(after_);
  const double b = rows_in(before_);
  const double n = after_.back();
  const double m = before_.back();
  return {runs, deviate(a, b, n, m), m > 0 ? b / m : 0, n > 0 ? a / n : 0};
}

std::vector<Run> BoxSearch::moves(std::size_t side, Run run) const {
  const std::size_t cells = sides_[side];
  std::vector<Run> runs;
  for (std::size_t cell = 0; cell < cells; ++cell) {
    if (is_text_[side]) {
      runs.push_back({cell, cell + 1});
      continue;
    }
    if (cell < run.end) runs.push_back({cell, run.end});
    if (cell >= run.first) runs.push_back({run.first, cell + 1});
  }
  if (is_text_[side]) runs.push_back({cells * Ruler::first_rare / column_cells, cells});
  return runs;
}

Box BoxSearch::refine(Runs start) const {
  Box best = measure(start);
  const double sign = std::copysign(1.0, best.deviate);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (std::size_t side = 0; side < 2; ++side) {
      // The start may span several texts, and then has to give way.
      bool must_move = is_text_[side];
      Runs runs = best.runs;
      for (const Run run : moves(side, runs[side])) {
        runs[side] = run;
        const Box box = measure(runs);
        if (std::exchange(must_move, false) || sign * box.deviate > sign * best.deviate) best = box;
      }
    }
  }
  return simplified(best);
}

Box BoxSearch::simplified(Box box) const {
  const double needed = open_share * box.deviate;
  for (std::size_t side = 0; side < 2; ++side) {
    for (const bool upwards : {false, true}) {
      Runs runs = box.runs;
      (upwards ? runs[side].end : runs[side].first) = upwards ? sides_[side] : 0;
      const Box wider = measure(runs);
      if (!is_text_[side] && wider.deviate / needed >= 1) box = wider;
    }
  }
  // Of a column's two halves, the one that gained is the news.
  const auto [first, end] = box.runs[0];
  if (sides_[1] > 1 || is_text_[0] || box.deviate >= 0 || (first > 0 && end < sides_[0]))
    return box;
  return measure({first == 0 ? Run{end, sides_[0]} : Run{0, first}, Run()});
}

Box BoxSearch::broadest() const {
  Box best;
  for (std::size_t member = 0; member < (sides_[1] == 1 ? 2 : 4); ++member) {
    const Box box = refine(dyadic(1, member));
    if (std::abs(box.deviate) >= std::abs(best.deviate)) best = box;
  }
  return best;
}

}  // namespace densketch::change
