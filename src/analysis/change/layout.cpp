#include "analysis/change/layout.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "analysis/change/pairs.h"
#include "analysis/change/sample.h"
#include "analysis/change/survey.h"
#include "base/threads.h"

namespace densketch::change {
namespace {

constexpr std::size_t placing_rows = 8192;
/// With fewer rows, most of the finer grid would be empty, at four times the cost of a check.
constexpr double rows_for_most_bands = most_bands * most_bands;
/// Room beside the data. A column that has outgrown its ruler once is likely to go on.
constexpr double first_margin = 1.0 / 16;
constexpr double later_margin = 1.0 / 2;

/// The groups after those of the panels, in the order of `Cause`, and the share of the false alarms
/// that each gets. The panels of columns get half of the rest, and those of pairs half.
constexpr std::array<std::pair<Cause, double>, 6> scores = {{{Cause::location, 0.1},
                                                             {Cause::spread, 0.08},
                                                             {Cause::tails, 0.04},
                                                             {Cause::dependence, 0.1},
                                                             {Cause::missing, 0.04},
                                                             {Cause::rate, 0.04}}};
constexpr double weight_of_panels = 0.6;

}  // namespace

Layout::Layout(std::span<const Batch> rows, const Schema& schema, std::size_t max_pairs,
               double judged_rows)
    : rulers_(schema.size()) {
  RowSample pool(schema.size(), placing_rows, 0);
  for (const Batch& batch : rows) pool.add(batch);
  const Rows sample = pool.rows();
  const std::size_t bands = judged_rows < rows_for_most_bands ? few_bands : most_bands;
  for_each_task(rulers_.size(), [&](std::size_t j) {
    const Interval usable = usable_values(schema.is_text(j) ? ColumnSpec() : schema.numbers[j]);
    rulers_[j] = Ruler(sample.columns[j], usable, schema.is_text(j), bands, first_margin);
  });
  for (std::size_t j = 0; j < rulers_.size(); ++j) {
    if (rulers_[j].has_repeats()) hashed_.push_back(j);
  }
  for (const auto& [first, second] : choose_pairs(sample, rulers_, max_pairs)) {
    pairs_.insert(pairs_.end(), {first, second});
  }
  arrange();
}

void Layout::place_again(std::size_t column, const Rows& sample) {
  Ruler& ruler = rulers_[column];
  ruler =
      Ruler(sample.columns[column], ruler.usable(), ruler.is_text(), ruler.bands(), later_margin);
}

std::size_t Layout::features() const {
  return groups_.back().offset + round_up(groups_.back().size, max_lanes);
}

std::size_t Layout::group_of(Cause cause) const {
  return groups_.size() - 1 -
         (static_cast<std::size_t>(Cause::rate) - static_cast<std::size_t>(cause));
}

const Panel& Layout::panel_of(const Suspect& suspect) const {
  const Group& group = groups_[suspect.group];
  if (group.has_panel()) return panels_[group.panel];
  return panels_[suspect.member + (group.cause == Cause::dependence ? first_pair() : 0)];
}

bool Layout::is_consistent() const {
  const auto exists = [&](std::size_t column) { return column < rulers_.size(); };
  const auto is_alike = [&](const Ruler& ruler) { return ruler.bands() == rulers_[0].bands(); };
  return !rulers_.empty() && std::ranges::all_of(rulers_, is_alike) && pairs_.size() % 2 == 0 &&
         std::max(rulers_.size(), pairs_.size() / 2) <= Features::most &&
         std::ranges::all_of(hashed_, exists) && std::ranges::all_of(pairs_, exists);
}

void Layout::arrange() {
  panels_.clear();
  groups_.clear();
  const auto add_group = [&](Group group) {
    group.offset = groups_.empty() ? 0 : features();
    groups_.push_back(group);
  };
  std::array<double, 2> groups_of_rank{};
  const auto add_panel = [&](Panel::Kind kind, std::size_t first, std::size_t second,
                             std::size_t levels) {
    Panel panel{kind, first, second, levels, panels_.empty() ? 0 : cells(), groups_.size()};
    // Neighbouring hashes have nothing in common, so they have no coarser levels.
    panel.groups = panel.is_hashed() ? 1 : levels;
    for (std::size_t k = 0; k < panel.groups; ++k) {
      add_group({.cause = panel.is_hashed() ? Cause::value : Cause::box,
                 .panel = panels_.size(),
                 .level = levels - k,
                 .size = panel.size() >> (k * panel.rank())});
    }
    groups_of_rank[panel.rank() - 1] += real(panel.groups);
    panels_.push_back(panel);
  };
  for (std::size_t j = 0; j < rulers_.size(); ++j)
    add_panel(Panel::Kind::column, j, j, column_levels);
  for (const std::size_t j : hashed_) add_panel(Panel::Kind::hashes, j, j, hash_levels);
  if (hashed_.size() > 1) add_panel(Panel::Kind::rows, hashed_[0], hashed_[0], hash_levels);
  const auto pair_levels = static_cast<std::size_t>(std::countr_zero(rulers_[0].bands()));
  for (std::size_t i = 0; i < pairs_.size(); i += 2) {
    add_panel(Panel::Kind::pair, pairs_[i], pairs_[i + 1], pair_levels);
  }
  for (Group& group : groups_) {
    group.rarity =
        -std::log(weight_of_panels / 2 / groups_of_rank[panels_[group.panel].rank() - 1]);
  }
  for (const auto& [cause, weight] : scores) {
    const std::size_t size = cause == Cause::rate         ? 1
                             : cause == Cause::dependence ? pairs_.size() / 2
                                                          : rulers_.size();
    add_group({.cause = cause, .size = size, .rarity = -std::log(weight)});
  }
}

}  // namespace densketch::change
