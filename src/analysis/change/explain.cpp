#include "analysis/change/explain.h"

#include <algorithm>
#include <cmath>

#include "analysis/change/kernels.h"
#include "analysis/change/smooth.h"
#include "analysis/change/values.h"
#include "analysis/change/wording.h"

namespace densketch::change {
namespace {

constexpr std::size_t most_boxes = 5;
constexpr std::size_t most_values = 5;
/// The simpler account is given if it has this share of the strength: one column for a pair, and
/// one value for a range. A second side must also add more than the search alone would.
constexpr double simpler_share = 0.8;
constexpr double strength_of_search = 12;
/// A value is to blame if it is beyond chance, and has these shares of the change's rows and of its
/// strength.
constexpr double least_value_strength = 25;
constexpr double blamed_rows = 0.5;
constexpr double blamed_strength = 0.25;

Run in_cells(const Case& facts, std::size_t column, Run bands) {
  const Ruler& ruler = facts.layout.rulers()[column];
  return {ruler.first_cell_of(bands.first), ruler.first_cell_of(bands.end)};
}

Clue clue_of(const Case& facts, Cause cause, const Panel& panel, const Box& box) {
  Finding finding{cause, {panel.first}, {}, box.before, box.after};
  if (panel.rank() == 1) {
    finding.box = {side_of(facts, panel.first, box.runs[0])};
  } else {
    finding.columns.push_back(panel.second);
    finding.box = {side_of(facts, panel.first, in_cells(facts, panel.first, box.runs[0])),
                   side_of(facts, panel.second, in_cells(facts, panel.second, box.runs[1]))};
  }
  return {finding, box.deviate};
}

Clue box_clue(const Case& facts, const Panel& panel, std::size_t level, std::size_t member) {
  const BoxSearch search(facts.layout, panel, facts.after, facts.before);
  const Box box = search.refine(search.dyadic(level, member));
  Clue best = clue_of(facts, Cause::box, panel, box);
  if (panel.rank() == 1) return best;
  double needed = std::min(simpler_share * best.strength(), best.strength() - strength_of_search);
  for (std::size_t side = 0; side < 2; ++side) {
    const Panel& own = facts.layout.panels()[side == 0 ? panel.first : panel.second];
    const Box alone = BoxSearch(facts.layout, own, facts.after, facts.before)
                          .refine({in_cells(facts, own.first, box.runs[side]), Run()});
    if (alone.deviate * alone.deviate < needed) continue;
    best = clue_of(facts, Cause::box, own, alone);
    needed = best.strength();
  }
  return best;
}

/// If one value accounts for a column's change, it is the better finding.
Clue sharpened(const Case& facts, Clue clue) {
  if (clue.finding.box.size() != 1) return clue;
  const std::optional<Clue> value = likeliest_value(facts, clue.finding.columns[0]);
  if (!value) return clue;
  // Its deviate may come from a thinned count, so it is judged by its shares.
  const double n = facts.after.present(clue.finding.columns[0]);
  const double m = facts.before.present(clue.finding.columns[0]);
  const Clue whole{value->finding,
                   deviate(value->finding.after * n, value->finding.before * m, n, m)};
  const bool is_sure = value->strength() >= std::min(least_value_strength, clue.strength() / 2);
  return is_sure && whole.strength() >= simpler_share * clue.strength() ? whole : clue;
}

Clue gap_clue(const Case& facts, std::size_t column) {
  const auto [a, b] = std::pair(facts.after.missing[column], facts.before.missing[column]);
  const auto [n, m] = std::pair(facts.after.rows, facts.before.rows);
  return {{Cause::missing, {column}, {}, b / m, a / n}, deviate(a, b, n, m)};
}

/// Columns often go missing together. The last clue is of the first.
void add_other_gaps(const Case& facts, std::vector<Clue>& clues) {
  const Clue first = clues.back();
  const double needed = std::max(least_value_strength, blamed_strength * first.strength());
  for (std::size_t column = 0; column < facts.schema.size(); ++column) {
    const Clue clue = gap_clue(facts, column);
    if (column != first.finding.columns[0] && clue.strength() >= needed) clues.push_back(clue);
  }
}

Clue clue_for(const Case& facts, const Suspect& suspect) {
  const Group& group = facts.layout.groups()[suspect.group];
  const Panel& panel = facts.layout.panel_of(suspect);
  const std::size_t column = panel.first;
  const auto& [layout, schema, vocabulary, after, before, sample] = facts;
  switch (group.cause) {
    case Cause::box:
      return sharpened(facts, box_clue(facts, panel, group.level, suspect.member));
    case Cause::value:
      if (auto row = repeated_row(facts, panel, suspect.member)) return *row;
      if (auto value = likeliest_value(facts, column)) return *value;
      // The value is too rare to have been kept, so the cells have to tell.
      return clue_of(facts, Cause::box, layout.panels()[column],
                     BoxSearch(layout, layout.panels()[column], after, before).broadest());
    case Cause::missing:
      return gap_clue(facts, column);
    case Cause::rate:
      return Clue{{Cause::rate,
                   {},
                   {},
                   before.pace.rows / before.pace.seconds,
                   after.pace.rows / std::max(after.pace.seconds, after.pace.error)}};
    default:
      break;
  }
  Clue clue =
      clue_of(facts, group.cause, panel, BoxSearch(layout, panel, after, before).broadest());
  clue.rose = SmoothScores(layout, after, before).score(group.cause, panel).effect > 0;
  return sharpened(facts, clue);
}

/// An address or a text tells an engineer who did it, and a number only what was done.
bool is_name(const Schema& schema, const Finding& finding) {
  if (finding.cause != Cause::value) return false;
  const std::size_t column = finding.columns[0];
  return schema.is_text(column) || schema.numbers[column].notation == Notation::address;
}

/// The exact values that moved with the change, in columns that no finding has to itself.
std::vector<Clue> values_to_blame(const Case& facts, std::span<const Clue> clues) {
  const Finding& first = clues[0].finding;
  if (first.cause == Cause::missing) return {};
  const double moved = std::abs(first.after - first.before) /
                       (first.cause == Cause::rate ? std::max(first.after, first.before) : 1);
  const double needed = std::max(least_value_strength, blamed_strength * clues[0].strength());
  std::vector<Clue> values;
  for (std::size_t column = 0; column < facts.schema.size(); ++column) {
    const auto has_it = [&](const Clue& clue) {
      const auto is_exact = [&](const Side& side) { return side.column == column && side.value; };
      const std::vector<Side>& box = clue.finding.box;
      return std::ranges::any_of(box, is_exact) ||
             (box.size() == 1 && box[0].column == column && !facts.schema.is_text(column));
    };
    if (std::ranges::any_of(clues, has_it)) continue;
    const std::optional<Clue> value = likeliest_value(facts, column);
    if (value && value->strength() >= needed &&
        std::abs(value->finding.after - value->finding.before) >= blamed_rows * moved) {
      values.push_back(*value);
    }
  }
  std::ranges::stable_sort(values, std::greater(), [&](const Clue& value) {
    return std::pair(is_name(facts.schema, value.finding), value.strength());
  });
  values.resize(std::min(values.size(), most_values));
  return values;
}

}  // namespace

std::vector<Finding> explain(const Case& facts, std::span<const Suspect> suspects) {
  std::vector<Clue> clues;
  std::vector<bool> is_named(facts.schema.size());
  std::size_t boxes = 0;
  bool has_flood = false;
  const auto shows_distribution = [&](const Suspect& suspect) {
    return facts.layout.groups()[suspect.group].is_of_distribution();
  };
  for (const Suspect& suspect : suspects) {
    const Group& group = facts.layout.groups()[suspect.group];
    const Panel& panel = facts.layout.panel_of(suspect);
    // A whole row is the longest account, and so the last resort.
    if (panel.kind == Panel::Kind::rows && std::ranges::count_if(suspects, shows_distribution) > 1)
      continue;
    // A change in one column shows in all its pairs, but in their dependence only if rows
    // gathered in one place.
    const bool is_told = group.cause == Cause::dependence && !has_flood
                             ? is_named[panel.first] && is_named[panel.second]
                             : is_named[panel.first] || is_named[panel.second];
    if (group.is_of_distribution() && (is_told || boxes == most_boxes)) continue;
    clues.push_back(clue_for(facts, suspect));
    if (group.cause == Cause::missing) add_other_gaps(facts, clues);
    if (!group.is_of_distribution()) continue;
    ++boxes;
    has_flood = has_flood || clues.back().finding.cause <= Cause::value;
    for (const std::size_t column : clues.back().finding.columns) is_named[column] = true;
  }
  if (clues.empty()) return {};
  const std::vector<Clue> values = values_to_blame(facts, clues);
  clues.insert(clues.end(), values.begin(), values.end());
  std::stable_partition(clues.begin() + 1, clues.end(),
                        [&](const Clue& clue) { return is_name(facts.schema, clue.finding); });

  std::vector<Finding> findings;
  for (Clue& clue : clues) {
    clue.finding.text = describe(clue.finding, facts.schema, clue.rose);
    findings.push_back(std::move(clue.finding));
  }
  return findings;
}

}  // namespace densketch::change
