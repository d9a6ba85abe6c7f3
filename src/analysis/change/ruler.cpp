#include "analysis/change/ruler.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <tuple>

#include "base/sort.h"
#include "summary/axis_fit.h"
#include "summary/binning.h"
#include "summary/frequent.h"

namespace densketch::change {
namespace {

/// An axis is warped unless its data are about as even as a normal's.
constexpr double tolerated_crowding = 5;
constexpr double trimmed_share = 0.001;
/// A column repeats itself if this share of a sample is repeats.
constexpr double least_repeats = 0.01;
constexpr double step_tolerance = 0.01;
/// A ruler is outgrown when its end cells gain the first share, or one place gains the second.
constexpr double most_overflow = 0.1;
constexpr double most_crowding = 0.6;
constexpr std::size_t cells_of_a_place = 4;
/// Bands lie between equal widths, at 0, and equal shares of the rows. Width keeps rare boxes
/// small, and shares keep crowded ones from hiding a cluster.
constexpr double band_equality = 0.75;

Axis axis_for(std::vector<double> sorted, double step, double margin) {
  // Spread over their step, heavy values attract cells, which exact repeats would not.
  const Dither dither(0, 0);
  for (std::size_t i = 0; i < sorted.size(); ++i) sorted[i] += step * dither(i);
  sort_values(sorted);
  // The few rows beyond fall in the end cells, which leaves the others finer.
  const auto trimmed = static_cast<std::ptrdiff_t>(trimmed_share * real(sorted.size()));
  sorted = {sorted.begin() + trimmed, sorted.end() - trimmed};
  const AxisDemand demand{
      .least_nodes = column_cells,
      .most_nodes = column_cells,
      .tolerated_crowding = tolerated_crowding,
      .range = sorted.empty() ? Interval{0, 0} : Interval{sorted.front(), sorted.back()},
      .margin = std::max(margin, 2 / std::sqrt(real(sorted.size()) + 1))};
  return fit_axis(std::move(sorted), demand, nullptr);
}

std::vector<Cell> bands_for(std::span<const float> counts, std::size_t bands) {
  // No cell can fill more than one band.
  const double most = std::reduce(counts.begin(), counts.end(), 0.0) / real(bands);
  std::array<double, column_cells> claims{};
  std::ranges::transform(counts, claims.begin(), [&](double rows) { return std::min(rows, most); });
  const double total = std::reduce(claims.begin(), claims.end(), 1e-9);
  for (double& claim : claims) claim = std::lerp(1.0 / column_cells, claim / total, band_equality);

  std::vector<Cell> result;
  for (std::size_t left = bands; left > 0; --left) {
    double due = std::reduce(claims.begin() + result.size(), claims.end()) / real(left);
    do {
      due -= claims[result.size()];
      result.push_back(static_cast<Cell>(bands - left));
    } while (result.size() + left <= column_cells && claims[result.size()] / 2 < due);
  }
  result.push_back(static_cast<Cell>(bands));
  return result;
}

}  // namespace

Ruler::Ruler(std::vector<double> sample, Interval usable, bool is_text, std::size_t bands,
             double margin)
    : frame_{{{.usable = usable, .axis = {.nodes = column_cells}}}}, is_text_(is_text) {
  std::erase_if(sample, [&](double value) { return !usable.contains(value); });
  sort_values(sample);
  std::vector<Repeat> repeats = repeats_in(sample);
  has_repeats_ = is_text || real(repeats.size()) < (1 - least_repeats) * real(sample.size());
  if (!is_text && !repeats.empty()) step_ = find_step(repeats);
  std::array<float, column_cells> counts{};
  bands_ = bands_for(counts, bands);
  if (is_text) {
    std::ranges::stable_sort(repeats, std::greater(), &Repeat::count);
    repeats.resize(std::min(repeats.size(), first_rare * bands / column_cells));
    for (const Repeat& repeat : repeats) keys_.push_back(repeat.value);
    sort_values(keys_);
  } else {
    anchor_ = repeats.empty() ? 0 : std::ranges::max(repeats, {}, &Repeat::count).value;
    frame_.dimensions[0].axis = axis_for(sample, step_, margin);
  }

  for (const Cell cell : deal(sample)) counts[cell] += 1;
  if (!is_text) bands_ = bands_for(counts, bands);
  std::tie(crowding_, overflow_) = strain(counts.data());
}

std::vector<Cell> Ruler::deal(std::span<const double> values) const {
  std::vector<Cell> cells(values.size());
  const Batch rows = Batch::of_rows(values);
  BlockReader(rows).for_each(0, rows.rows, [&](const Block& block, std::size_t first) {
    deal(block.columns[0], block.rows, &cells[first]);
  });
  return cells;
}

void Ruler::deal(const double* values, std::size_t count, Cell* out) const {
  const auto [low, high] = usable();
  if (is_text_) {
    for (std::size_t i = 0; i < count; ++i) {
      out[i] = std::isnan(values[i]) ? none : static_cast<Cell>(cell_of_text(values[i]));
    }
    return;
  }
  Positions positions;
  locate(frame_, {.rows = count, .columns = {values}, .upcoming = {}}, 0, positions);
  for (std::size_t i = 0; i < count; ++i) {
    const bool is_usable = (values[i] >= low) & (values[i] <= high);
    const auto cell = static_cast<Cell>(positions[0][i]);
    out[i] = is_usable ? cell : none;
  }
}

std::size_t Ruler::cell_of_text(double key) const {
  const auto found = std::ranges::lower_bound(keys_, key);
  if (found == keys_.end() || *found != key) return first_rare + hash_of(key, column_levels - 2);
  return static_cast<std::size_t>(found - keys_.begin()) * (column_cells / bands());
}

std::size_t Ruler::first_cell_of(std::size_t band) const {
  return static_cast<std::size_t>(std::ranges::lower_bound(bands_, static_cast<Cell>(band)) -
                                  bands_.begin());
}

bool Ruler::has_sound_bands() const {
  const auto skips = [](Cell band, Cell next) { return next != band && next != band + 1; };
  return bands_.size() == column_cells + 1 && (bands() == few_bands || bands() == most_bands) &&
         bands_[0] == 0 && band_of(none - 1) < band_of(none) &&
         std::ranges::adjacent_find(bands_, skips) == bands_.end();
}

double Ruler::boundary(std::size_t cell) const {
  const double start = value(real(cell));
  return step_ > 0 ? anchor_ + (std::ceil((start - anchor_) / step_) - 0.5) * step_ : start;
}

bool Ruler::is_on_step(double value) const {
  return step_ > 0 && std::abs(std::remainder(value - anchor_, step_)) < step_tolerance * step_;
}

std::pair<double, double> Ruler::strain(const float* counts) const {
  const auto sum = [&](std::size_t first, std::size_t end) {
    return std::accumulate(counts + first, counts + end, 0.0);
  };
  const double total = sum(0, column_cells);
  if (total == 0) return {0, 0};
  if (is_text_) return {sum(first_rare, column_cells) / total, 0};
  double fullest = 0;
  for (std::size_t cell = 0; cell + cells_of_a_place <= column_cells; ++cell) {
    fullest = std::max(fullest, sum(cell, cell + cells_of_a_place));
  }
  return {fullest / total, (counts[0] + counts[column_cells - 1]) / total};
}

bool Ruler::is_outgrown(const float* counts) const {
  const auto [crowding, overflow] = strain(counts);
  return crowding > crowding_ + most_crowding || overflow > overflow_ + most_overflow;
}

}  // namespace densketch::change
