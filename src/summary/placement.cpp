#include "summary/placement.h"

#include <algorithm>
#include <cmath>

#include "base/sort.h"
#include "summary/axis_fit.h"
#include "summary/binning.h"
#include "summary/shear.h"

namespace densketch {
namespace {

/// Below this share of the rows, a sample cannot tell an atom from luck.
constexpr double least_atom_share = 0.01;
/// Fewer sampled values than this cannot place an axis by themselves.
constexpr std::size_t scarce_values = 64;
/// The crowding that a linear axis may have. A coarse axis is warped unless its data are as even as
/// a normal's; a fine one can afford more.
constexpr double marginal_crowding = 16;
constexpr double least_crowding = 3;
constexpr double nodes_per_crowding = 64;
/// The far rows that a joint axis may leave off each end, as a share of an average cell's.
constexpr double trimmed_cells = 0.25;
/// Room beside the data, as a share of their extent. Cells are dearer in a joint grid.
constexpr double marginal_margin = 1.0 / 8;
constexpr double joint_margin = 1.0 / 16;

/// Few rows make a wide estimate, which needs more room.
double margin_for(std::uint64_t rows, double least) {
  return std::max(least, 1 / std::sqrt(real(rows) + 1));
}

/// For a column that is spread evenly. The most is reached by the time that rows stop waiting.
std::size_t nodes_for(std::uint64_t rows) {
  return std::clamp<std::uint64_t>(std::max(std::min<std::uint64_t>(rows, 1024), rows / 8), 512,
                                   4096);
}

/// A table of whole numbers and their counts has no repeated rows, yet stands for one that has.
bool is_table_of_counts(const Rows& sample, const ColumnTally& tally, std::size_t sampled) {
  const auto whole = [](double weight) { return weight == std::floor(weight); };
  return tally.whole && sampled == tally.present && !sample.weights.empty() &&
         std::ranges::all_of(sample.weights, whole);
}

Ties ties_of(const Evidence& evidence, std::size_t column, std::span<const double> sorted,
             const Ties& earlier) {
  const std::optional<double> declared = evidence.columns[column].step;
  const Rows& sample = evidence.sample;
  if (sample.weights.empty() && is_untied(sorted)) return {declared.value_or(0)};
  std::vector<Repeat> repeats = repeats_in(sorted);
  const double step = declared ? *declared : find_step(repeats);
  if (step > 0 || !is_table_of_counts(sample, evidence.tally.columns[column], sorted.size())) {
    return {step, find_atoms(repeats, step, earlier, least_atom_share)};
  }
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const double value = sample.columns[column][i];
    const auto repeat = std::ranges::lower_bound(repeats, value, {}, &Repeat::value);
    if (repeat != repeats.end() && repeat->value == value) repeat->count += sample.weights[i] - 1;
  }
  return {0, find_atoms(repeats, 0, earlier, repeats.size() <= max_atoms ? 0 : least_atom_share)};
}

void add_dither(std::vector<double>& values, const Dimension& dimension) {
  const Dither dither(dimension.column, 0);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] += dimension.ties.step * dither(i);
}

/// What the nodes of a dimension would receive of a sorted sample.
std::vector<double> smooth_part(std::vector<double> sorted, const Dimension& dimension) {
  for (const double atom : dimension.ties.atoms) {
    const auto run = std::ranges::equal_range(sorted, atom);
    sorted.erase(run.begin(), run.end());
  }
  if (dimension.ties.step > 0) {
    add_dither(sorted, dimension);
    sort_values(sorted);
  }
  return sorted;
}

}  // namespace

std::vector<std::size_t> complete_rows(const Rows& sample, std::span<const Dimension> dimensions) {
  std::vector<std::size_t> complete;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const auto present = [&](const Dimension& dimension) {
      return dimension.usable.contains(sample.columns[dimension.column][i]);
    };
    if (std::ranges::all_of(dimensions, present)) complete.push_back(i);
  }
  return complete;
}

Interval range_of(const ColumnTally& column, double step) {
  if (column.present == 0) return {0, 0};
  return {column.min - step / 2, column.max + step / 2};
}

std::vector<double> sorted_values(std::vector<double> values, const ColumnSpec& column) {
  const Interval usable = usable_values(column);
  std::erase_if(values, [&](double value) { return !usable.contains(value); });
  sort_values(values);
  return values;
}

Frame place_marginal(const Evidence& evidence, std::size_t column, std::vector<double> sorted,
                     const Frame* current) {
  const Dimension* old = current != nullptr ? current->dimensions.data() : nullptr;
  Dimension dimension{.column = column, .usable = usable_values(evidence.columns[column])};

  dimension.ties = ties_of(evidence, column, sorted, old != nullptr ? old->ties : Ties());

  const ColumnTally& tally = evidence.tally.columns[column];
  // A column that is nearly always missing hardly shows in the sample. A heavy tail still shows in
  // its mean, and more nodes make up for the rest.
  const bool is_scarce = sorted.size() < std::min<std::uint64_t>(scarce_values, tally.present / 2);
  if (is_scarce) {
    for (const double share : {0.0, 0.01, 0.1, 0.5})
      sorted.push_back(std::lerp(tally.min, tally.mean, share));
    sorted.insert(sorted.end(), {tally.mean, tally.max});
    sort_values(sorted);
  }
  const std::size_t most_nodes = evidence.budget.marginal_nodes;
  const std::size_t least_nodes = is_scarce ? most_nodes : nodes_for(tally.present);
  const AxisDemand demand{.least_nodes = std::min(least_nodes, most_nodes),
                          .most_nodes = std::min(4 * least_nodes, most_nodes),
                          .tolerated_crowding = marginal_crowding,
                          .range = range_of(tally, dimension.ties.step),
                          .margin = margin_for(tally.present, marginal_margin)};
  dimension.axis = fit_axis(smooth_part(std::move(sorted), dimension), demand,
                            old != nullptr ? &old->axis : nullptr);
  return {{dimension}};
}

Frame place_joint(const Evidence& evidence, std::span<const Frame> marginals,
                  const Frame* current) {
  Frame frame;
  for (const Frame& marginal : marginals) frame.dimensions.push_back(marginal.dimensions[0]);
  std::vector<std::vector<double>> values =
      evidence.sample.picked(complete_rows(evidence.sample, frame.dimensions)).columns;
  std::vector<std::vector<double>> dithered = values;
  const std::size_t nodes = evidence.budget.joint_nodes(evidence.tally.used);

  for (std::size_t j = 0; j < frame.rank(); ++j) {
    Dimension& dimension = frame.dimensions[j];
    const Dimension* old = current != nullptr ? &current->dimensions[j] : nullptr;
    if (dimension.ties.step > 0) add_dither(dithered[j], dimension);
    AxisDemand demand{.least_nodes = nodes,
                      .most_nodes = nodes,
                      .tolerated_crowding = least_crowding + real(nodes) / nodes_per_crowding,
                      .trim = trimmed_cells / real(nodes),
                      .margin = margin_for(evidence.tally.used, joint_margin)};

    // Only a marginal can keep a column exactly within its bounds.
    Shear shear;
    if (j > 0 && evidence.columns[j].bounds == Interval()) {
      shear = fit_shear({dithered.data(), j + 1}, old != nullptr ? &old->shear : nullptr);
    }
    dimension.shear = shear.multiples;
    std::vector<double>& atoms = dimension.ties.atoms;
    atoms.resize(dimension.shear.empty() ? std::min(atoms.size(), evidence.budget.joint_slots) : 0);
    if (dimension.shear.empty()) {
      demand.range = range_of(evidence.tally.columns[j], dimension.ties.step);
      // With no step and no shear, the residuals are the values, and are sorted already.
      if (shear.residuals.empty() || dimension.ties.step > 0) {
        shear.residuals = std::move(values[j]);
        sort_values(shear.residuals);
      }
      shear.residuals = smooth_part(std::move(shear.residuals), dimension);
    }
    const bool comparable = old != nullptr && old->shear == dimension.shear;
    dimension.axis =
        fit_axis(std::move(shear.residuals), demand, comparable ? &old->axis : nullptr);
  }
  return frame;
}

double strain(Frame frame, const Rows& sample) {
  // Spread over a step, a new value between a column's codes would fill no cell.
  if (frame.rank() == 1) frame.dimensions[0].ties.step = 0;
  Batch rows = sample.batch();
  rows.weights.reset();
  const std::size_t nodes = frame.dimensions[0].axis.nodes;
  std::vector<float> fill(frame.dimensions[0].extent(), 0);
  double beyond = 0;
  Positions positions;
  BlockArray<double> weights;
  BlockReader(rows).for_each(0, rows.rows, [&](const Block& block, std::size_t first) {
    locate(frame, block, first, positions);
    weigh(frame, block, weights);
    for (std::size_t j = 0; j < frame.rank(); ++j) {
      const auto last = static_cast<float>(frame.dimensions[j].axis.last());
      for (std::size_t i = 0; i < block.rows; ++i) {
        const float position = positions[j][i];
        if (weights[i] == 0) continue;
        if (frame.rank() == 1) fill[static_cast<std::size_t>(position)] += 1;
        if (position == 0 || position == last) beyond += 1;
      }
    }
  });
  return frame.rank() == 1 ? std::ranges::max(std::span(fill).first(nodes)) : beyond;
}

}  // namespace densketch
