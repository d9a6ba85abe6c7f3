#include "analysis/change/values.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "analysis/change/counter.h"
#include "analysis/change/kernels.h"
#include "analysis/change/wording.h"
#include "densketch/notation.h"

namespace densketch::change {
namespace {

/// A value with this share of a run's rows stands for the run.
constexpr double dominant_share = 0.97;
/// What gained is usually the news, and what lost only made way.
constexpr double weight_of_gains = 1.2;

/// None for a text that was too rare for its spelling to be kept.
std::optional<Side> exact_side(const Case& facts, std::size_t column, double value) {
  if (!facts.schema.is_text(column)) {
    return Side{column, {value, value}, spell(value, facts.schema.numbers[column].notation)};
  }
  const std::optional<std::string> text = facts.vocabulary.text_of(value);
  return text ? std::optional(Side{column, {}, text}) : std::nullopt;
}

std::vector<double> frequent_values(const Case& facts, std::size_t column) {
  std::vector<double> values;
  for (const Counts* counts : {&facts.after, &facts.before}) {
    for (const auto& entry : counts->values[column].entries()) values.push_back(entry.value);
  }
  return values;
}

double share_of(const Frequent& values, double value) {
  return values.total() > 0 ? values.find(value).count / values.total() : 0;
}

/// The start of a cell, moved to a round number that takes in nearly the same rows.
double bound_at(const Ruler& ruler, std::size_t cell, Notation notation, bool is_rounded) {
  if (is_rounded) {
    return rounded_within(ruler.boundary(cell) + ruler.step() / 2, ruler.step() / 1000);
  }
  const double start = ruler.value(real(cell));
  if (notation == Notation::address) return std::ceil(start);
  const double width =
      std::min(ruler.value(real(cell + 1)) - start, start - ruler.value(real(cell) - 1));
  // Many rows may share a value just beside it.
  return rounded_within(start, width / (ruler.has_repeats() ? 64 : 4));
}

}  // namespace

Side side_of(const Case& facts, std::size_t column, Run run) {
  const Ruler& ruler = facts.layout.rulers()[column];
  const Panel& panel = facts.layout.panels()[column];
  // The mean of the two sides' shares, twice over.
  const auto mass_in = [&](std::size_t first, std::size_t end) {
    double mass = 0;
    for (const Counts* counts : {&facts.after, &facts.before}) {
      const std::span<const float> cells = counts->of(panel);
      const double total = std::accumulate(cells.begin(), cells.end(), 1e-9);
      mass += std::accumulate(cells.data() + first, cells.data() + end, 0.0) / total;
    }
    return mass;
  };

  const double mass = mass_in(run.first, run.end);
  const std::vector<double> values =
      ruler.has_repeats() ? frequent_values(facts, column) : std::vector<double>();
  const std::vector<Cell> cells = ruler.deal(values);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto cell = static_cast<std::size_t>(cells[i]);
    const double share = share_of(facts.after.values[column], values[i]) +
                         share_of(facts.before.values[column], values[i]);
    if (cell < run.first || cell >= run.end || share < dominant_share * mass) continue;
    if (const std::optional<Side> side = exact_side(facts, column, values[i])) return *side;
  }

  Side side{column};
  if (ruler.is_text()) return side;
  const auto is_empty = [&](std::size_t cell) {
    return facts.after.of(panel)[cell] + facts.before.of(panel)[cell] == 0;
  };
  while (run.end - run.first > 1 && is_empty(run.first)) ++run.first;
  while (run.end - run.first > 1 && is_empty(run.end - 1)) --run.end;
  // Values that once were rounded may be so no longer.
  const bool is_rounded = !values.empty() && std::ranges::all_of(values, [&](double value) {
    return ruler.is_on_step(value);
  });
  const Notation notation = facts.schema.numbers[column].notation;
  if (mass_in(0, run.first) > 0) side.range.low = bound_at(ruler, run.first, notation, is_rounded);
  if (mass_in(run.end, column_cells) > 0)
    side.range.high = bound_at(ruler, run.end, notation, is_rounded);
  return side;
}

std::optional<Clue> likeliest_value(const Case& facts, std::size_t column) {
  const Frequent& after = facts.after.values[column];
  const Frequent& before = facts.before.values[column];
  std::optional<Clue> best;
  double best_merit = 0;
  for (const double value : frequent_values(facts, column)) {
    const Frequent::Entry a = after.find(value);
    const Frequent::Entry b = before.find(value);
    // The least change that the bounds allow.
    const double gain = deviate(a.count, b.most(), after.total(), before.total());
    const double loss = deviate(a.most(), b.count, after.total(), before.total());
    const double merit = std::max(weight_of_gains * gain, -loss);
    if (merit <= best_merit) continue;
    if (const std::optional<Side> side = exact_side(facts, column, value)) {
      best_merit = merit;
      best = {{Cause::value, {column}, {*side}, share_of(before, value), share_of(after, value)},
              gain > 0 ? gain : loss};
    }
  }
  return best;
}

std::optional<Clue> repeated_row(const Case& facts, const Panel& panel, std::size_t cell) {
  if (panel.kind != Panel::Kind::rows) return {};
  const std::vector<Cell> cells = cells_of_rows(facts.layout, facts.sample.batch());
  const std::span<const std::size_t> columns = facts.layout.hashed();
  std::map<std::vector<double>, std::size_t> repeats;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (static_cast<std::size_t>(cells[i]) != cell) continue;
    std::vector<double> row;
    for (const std::size_t j : columns) row.push_back(facts.sample.columns[j][i]);
    ++repeats[row];
  }
  if (repeats.empty()) return {};

  const auto total = [&](const Counts& counts) {
    return std::accumulate(counts.of(panel).begin(), counts.of(panel).end(), 1e-9);
  };
  const auto [a, b] = std::pair(facts.after.of(panel)[cell], facts.before.of(panel)[cell]);
  const auto [n, m] = std::pair(total(facts.after), total(facts.before));
  Clue clue{{Cause::value, {columns.begin(), columns.end()}, {}, b / m, a / n},
            deviate(a, b, n, m)};
  const auto count_of = [](const auto& repeat) { return repeat.second; };
  const std::vector<double>& row = std::ranges::max_element(repeats, {}, count_of)->first;
  for (std::size_t k = 0; k < row.size(); ++k) {
    const std::optional<Side> side = exact_side(facts, columns[k], row[k]);
    if (!side) return {};
    clue.finding.box.push_back(*side);
  }
  return clue;
}

}  // namespace densketch::change
