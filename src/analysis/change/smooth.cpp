#include "analysis/change/smooth.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace densketch::change {
namespace {

constexpr double farthest_score = 3;
/// A polynomial that hardly varies, as on a nearly constant column, is far from normal.
constexpr double least_variance = 0.05;

/// Tukey's lambda approximation to the normal quantile. It is within 0.04, and any rising function
/// would give a valid test.
float normal_score(double share) {
  const auto power = [](double x) { return std::pow(static_cast<float>(x), 0.14F); };
  const double score = 4.91 * (power(share) - power(std::max(0.0, 1 - share)));
  return static_cast<float>(std::clamp(score, -farthest_score, farthest_score));
}

/// Sums of 1, of a polynomial and of its square, over one side's rows.
struct Moments {
  double rows = 0;
  double sum = 0;
  double squares = 0;
};

Moments column_moments(std::span<const float> cells, std::span<const float> scores, Cause cause) {
  Moments moments;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const double square = scores[i] * scores[i];
    const double value = cause == Cause::location ? scores[i]
                         : cause == Cause::spread ? square
                                                  : square * (square - 6);
    moments.rows += cells[i];
    moments.sum += cells[i] * value;
    moments.squares += cells[i] * value * value;
  }
  return moments;
}

Moments pair_moments(std::span<const float> cells, std::span<const float> first,
                     std::span<const float> second) {
  // Down the columns first, which vectorises.
  std::array<float, pair_cells> rows{};
  std::array<float, pair_cells> sums{};
  std::array<float, pair_cells> squares{};
  for (std::size_t i = 0; i < pair_cells; ++i) {
    const float score = first[i];
    for (std::size_t j = 0; j < pair_cells; ++j) {
      const float count = cells[i * pair_cells + j];
      rows[j] += count;
      sums[j] += count * score;
      squares[j] += count * (score * score);
    }
  }
  Moments moments;
  for (std::size_t j = 0; j < pair_cells; ++j) {
    moments.rows += rows[j];
    moments.sum += sums[j] * second[j];
    moments.squares += squares[j] * second[j] * second[j];
  }
  return moments;
}

}  // namespace

SmoothScores::SmoothScores(const Layout& layout, const Counts& after, const Counts& before)
    : after_(after), before_(before), columns_(layout.rulers().size()) {
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    const Panel& panel = layout.panels()[j];
    std::array<double, column_cells + 1> below{};
    for (std::size_t i = 0; i < column_cells; ++i) {
      below[i + 1] = below[i] + after.of(panel)[i] + before.of(panel)[i];
    }
    if (layout.rulers()[j].is_text() || below.back() == 0) continue;
    const auto fill = [&](std::span<float> scores) {
      const std::size_t width = column_cells / scores.size();
      for (std::size_t i = 0; i < scores.size(); ++i) {
        scores[i] = normal_score((below[i * width] + below[(i + 1) * width]) / (2 * below.back()));
      }
    };
    fill(columns_[j].fine);
    fill(columns_[j].coarse);
  }
}

SmoothScores::Score SmoothScores::score(Cause cause, const Panel& panel) const {
  const Scores& first = columns_[panel.first];
  const auto moments_of = [&](const Counts& counts) {
    return cause == Cause::dependence
               ? pair_moments(counts.of(panel), first.coarse, columns_[panel.second].coarse)
               : column_moments(counts.of(panel), first.fine, cause);
  };
  const Moments a = moments_of(after_);
  const Moments b = moments_of(before_);
  if (a.rows < 1 || b.rows < 1) return {};
  const double rows = a.rows + b.rows;
  const double variance = (a.squares + b.squares) / rows - std::pow((a.sum + b.sum) / rows, 2);
  if (variance <= least_variance) return {};
  const double effect = (a.sum / a.rows - b.sum / b.rows) / std::sqrt(variance);
  return {effect * std::sqrt(a.rows * b.rows / rows), effect};
}

}  // namespace densketch::change
