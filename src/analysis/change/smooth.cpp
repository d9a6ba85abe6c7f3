#include "analysis/change/smooth.h"

#include <algorithm>
#include <cmath>

#include "analysis/change/kernels.h"

namespace densketch::change {
namespace {

/// A polynomial that hardly varies, as on a nearly constant column, is far from normal.
constexpr double least_variance = 0.05;

/// `below` has the rows before each cell, and then all of them.
void score_cells(std::span<const double> below, float* scores) {
  const double half_share = 0.5 / below.back();
  for (std::size_t i = 0; i + 1 < below.size(); ++i) {
    scores[i] = static_cast<float>((below[i] + below[i + 1]) * half_share);
  }
  normal_scores(scores, below.size() - 1);
}

SmoothScores::Score difference(Sums after, Sums before) {
  if (after.rows < 1 || before.rows < 1) return {};
  const double rows = after.rows + before.rows;
  const double mean = (after.values + before.values) / rows;
  const double variance = (after.squares + before.squares) / rows - mean * mean;
  if (variance <= least_variance) return {};
  const double effect =
      (after.values / after.rows - before.values / before.rows) / std::sqrt(variance);
  return {effect * std::sqrt(after.rows * before.rows / rows), effect};
}

}  // namespace

SmoothScores::SmoothScores(const Layout& layout, const Counts& after, const Counts& before)
    : after_(after), before_(before), columns_(layout.rulers().size()) {
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    const Ruler& ruler = layout.rulers()[j];
    if (ruler.is_text()) continue;
    const std::span<const float> new_rows = after.of(layout.panels()[j]);
    const std::span<const float> old_rows = before.of(layout.panels()[j]);
    std::array<double, column_cells + 1> below_cell{};
    std::array<double, most_bands + 1> below_band{};
    double total = 0;
    for (Cell cell = 0; cell < Ruler::none; ++cell) {
      total += new_rows[cell] + old_rows[cell];
      below_cell[cell + 1] = below_band[ruler.band_of(cell) + 1] = total;
    }
    if (total == 0) continue;
    score_cells(below_cell, columns_[j].cells.data());
    score_cells(std::span(below_band).first(ruler.bands() + 1), columns_[j].bands.data());
  }
}

SmoothScores::Score SmoothScores::score(Cause cause, const Panel& panel) const {
  const auto of_products = [&](std::span<const float> first, std::span<const float> second) {
    return difference(sums_of_products(after_.of(panel).data(), first, second),
                      sums_of_products(before_.of(panel).data(), first, second));
  };
  const Scores& own = columns_[panel.first];
  if (cause == Cause::dependence) {
    return of_products(std::span(own.bands).first(panel.side()),
                       std::span(columns_[panel.second].bands).first(panel.side()));
  }
  alignas(64) std::array<float, column_cells> values = own.cells;
  if (cause != Cause::location) std::ranges::for_each(values, [](float& x) { x *= x; });
  if (cause == Cause::tails) std::ranges::for_each(values, [](float& x) { x *= x - 6; });
  return of_products(std::array{1.0F}, values);
}

}  // namespace densketch::change
