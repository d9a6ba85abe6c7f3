#include "analysis/anomaly/references.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <memory>
#include <numeric>
#include <set>
#include <utility>

#include "analysis/anomaly/meter.h"
#include "base/numbers.h"
#include "base/random.h"

namespace densketch::anomaly {
namespace {

/// Up to this many columns, every set of gaps has a reference.
constexpr std::size_t few_columns = 4;
/// Up to this many, so has each single gap.
constexpr std::size_t some_columns = 32;
/// So have the commonest sets among the rows, if each is in this share of them.
constexpr std::size_t most_common_sets = 16;
constexpr double least_common_share = 0.01;
/// A reference with gaps reads about this many values, to keep the fit quick.
constexpr std::size_t most_values = 32768;
constexpr std::size_t most_rows = 4096;
constexpr std::size_t enough_rows = 1024;
constexpr std::size_t rows_per_high_one = 4;
/// With fewer rows than this, a neighbouring reference that has twice as many is the better guide.
constexpr std::size_t least_rows = 200;
/// Gaps that are drawn at random change this many times. Rows that share theirs are read together.
constexpr std::size_t draws = 32;

/// A reference to be made, and the rows that it can be made from.
struct Plan {
  Reference reference;
  std::vector<std::size_t> rows = {};
};

using RowsByGaps = std::map<Gaps, std::vector<std::size_t>>;

RowsByGaps rows_by_gaps(const Rows& rows) {
  std::vector<Gaps> gaps(rows.size());
  for (std::size_t j = 0; j < rows.columns.size(); ++j) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (std::isnan(rows.columns[j][i])) gaps[i].push_back(j);
    }
  }
  RowsByGaps found;
  for (std::size_t i = 0; i < rows.size(); ++i) found[gaps[i]].push_back(i);
  return found;
}

std::set<Gaps> sets_to_serve(const RowsByGaps& found, std::size_t rows, std::size_t width) {
  std::multimap<std::size_t, Gaps, std::greater<>> common;
  for (const auto& [gaps, members] : found) {
    if (real(members.size()) >= least_common_share * real(rows))
      common.emplace(members.size(), gaps);
  }
  std::set<Gaps> sets = {{}};
  for (const auto& [count, gaps] : common) {
    if (sets.size() <= most_common_sets) sets.insert(gaps);
  }
  for (std::size_t bits = 1; width <= few_columns && bits + 1 < std::size_t{1} << width; ++bits) {
    Gaps gaps;
    for (std::size_t j = 0; j < width; ++j) {
      if ((bits >> j & 1) != 0) gaps.push_back(j);
    }
    sets.insert(gaps);
  }
  for (std::size_t j = 0; width > few_columns && width <= some_columns && j < width; ++j) {
    sets.insert(Gaps{j});
  }
  return sets;
}

/// Closer together where few columns are missing, or few are left.
std::set<std::size_t> counts_to_serve(std::size_t width) {
  std::set<std::size_t> counts;
  for (std::size_t count = 1; width > few_columns && count <= width / 2; count += (count + 1) / 2) {
    counts.insert({count, width - count});
  }
  return counts;
}

/// Rows that have these very gaps are best, since gaps seldom fall at random. Otherwise any row
/// will do that can be given them.
Plan plan_for(Reference reference, const RowsByGaps& found) {
  const bool is_exact = reference.gaps.size() == reference.gap_count;
  const auto own = is_exact ? found.find(reference.gaps) : found.end();
  if (own != found.end() && own->second.size() >= least_rows) return {reference, own->second};
  Plan plan{std::move(reference)};
  for (const auto& [gaps, members] : found) {
    if (is_exact ? std::ranges::includes(plan.reference.gaps, gaps)
                 : gaps.size() <= plan.reference.gap_count) {
      plan.rows.insert(plan.rows.end(), members.begin(), members.end());
    }
  }
  return plan;
}

/// Hides values until each row has the reference's gaps.
void hide(const Reference& reference, Random random, Rows& rows) {
  const std::size_t width = rows.columns.size();
  for (const std::size_t j : reference.gaps) std::ranges::fill(rows.columns[j], not_a_number);
  if (reference.gaps.size() == reference.gap_count) return;

  std::vector<std::size_t> order(width);
  std::iota(order.begin(), order.end(), std::size_t{0});
  for (std::size_t j = 1; j < width; ++j) {
    std::swap(order[j], order[random.below(static_cast<std::uint32_t>(j + 1))]);
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::size_t count = 0;
    for (const std::vector<double>& column : rows.columns) count += std::isnan(column[i]) ? 1 : 0;
    // The hidden columns move round the order, so that each has its turn.
    for (std::size_t next = i * draws / rows.size() * width / std::min(draws, width);
         count < reference.gap_count; ++next) {
      count +=
          std::isnan(std::exchange(rows.columns[order[next % width]][i], not_a_number)) ? 0 : 1;
    }
  }
}

std::vector<double> readings_of(const Yardstick& yardstick, const Rows& rows,
                                const Shares& shares) {
  std::vector<double> readings;
  Meter meter(yardstick);
  BlockReader(rows.batch()).for_each(0, rows.size(), [&](const Block& block, std::size_t first) {
    meter.read(block, shares, first);
    std::copy_n(meter.readings(), block.rows, std::back_inserter(readings));
  });
  return readings;
}

struct Draft {
  std::vector<std::size_t> rows = {};
  /// How many of the plan's each stands for.
  std::vector<double> weights = {};
};

/// At most so many of the rows. All those that read highest are among them, since they are likely
/// to make the tail whatever is hidden.
Draft draft(std::vector<std::size_t> rows, std::size_t most, std::span<const double> readings) {
  if (rows.size() <= most) return {rows, std::vector<double>(rows.size(), 1)};
  const std::size_t high = most / rows_per_high_one;
  std::vector<std::size_t> order = rows;
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return readings[i]; });
  const std::vector<std::size_t> others = spaced(std::span(order).subspan(high), most - high);
  std::vector<double> weights(readings.size());
  for (const std::size_t i : std::span(order).first(high)) weights[i] = 1;
  for (const std::size_t i : others) weights[i] = real(rows.size() - high) / real(others.size());

  std::erase_if(rows, [&](std::size_t i) { return weights[i] == 0; });
  Draft result{std::move(rows)};
  for (const std::size_t i : result.rows) result.weights.push_back(weights[i]);
  return result;
}

/// `readings` are those of the fitted rows, as they are.
Tail tail_of(const Plan& plan, const Fit& fit, std::span<const double> readings, Random random) {
  const std::size_t affordable =
      std::clamp(most_values / fit.yardstick.width(), enough_rows, most_rows);
  const bool hides = plan.reference.gap_count > 0;
  Draft chosen = draft(plan.rows, hides ? affordable : readings.size(), readings);
  const std::vector<std::size_t>& picked = chosen.rows;
  std::vector<double>& weights = chosen.weights;
  for (std::size_t i = 0; i < picked.size() && !fit.rows.weights.empty(); ++i) {
    weights[i] *= fit.rows.weights[picked[i]];
  }
  const auto of_picked = [&](std::span<const double> all) {
    std::vector<double> some(picked.size());
    convert({.data = all.data()}, picked, some.data());
    return some;
  };
  if (!hides) return Tail({of_picked(readings), weights});

  Rows rows = fit.rows.picked(picked);
  hide(plan.reference, random, rows);
  Shares shares;
  for (const std::vector<double>& all : fit.shares) shares.push_back(of_picked(all));
  return Tail({readings_of(fit.yardstick, rows, shares), weights});
}

}  // namespace

std::vector<Reference> make_references(Fit fit, std::uint64_t seed) {
  const auto shared = std::make_shared<const Fit>(std::move(fit));
  const auto& [yardstick, rows, shares] = *shared;
  const RowsByGaps found = rows_by_gaps(rows);
  std::vector<Plan> plans;
  for (const Gaps& gaps : sets_to_serve(found, rows.size(), yardstick.width())) {
    plans.push_back(plan_for({gaps.size(), gaps}, found));
  }
  for (const std::size_t count : counts_to_serve(yardstick.width())) {
    plans.push_back(plan_for({count}, found));
  }
  const auto size_of = [](const Plan& plan) { return plan.rows.size(); };
  const std::size_t least =
      std::min(least_rows, (1 + size_of(std::ranges::max(plans, {}, size_of))) / 2);
  std::erase_if(plans, [&](const Plan& plan) { return size_of(plan) < least; });

  const auto readings =
      std::make_shared<const std::vector<double>>(readings_of(yardstick, rows, shares));
  std::vector<Reference> references;
  for (Plan& plan : plans) {
    const Random random(~seed, references.size());
    Reference& reference = references.emplace_back(plan.reference);
    reference.tail = Lazy<Tail>(
        [=, plan = std::move(plan)] { return tail_of(plan, *shared, *readings, random); });
  }
  return references;
}

const Tail& tail_for(std::span<const Reference> references, const Gaps& gaps) {
  // By how far the counts are apart; and then these very gaps, any gaps, and other gaps.
  constexpr std::size_t kinds = 3;
  const Reference* best = references.data();
  std::size_t least_misfit = std::numeric_limits<std::size_t>::max();
  for (const Reference& reference : references) {
    const std::size_t apart =
        std::max(reference.gap_count, gaps.size()) - std::min(reference.gap_count, gaps.size());
    if (kinds * apart >= least_misfit) continue;
    const std::size_t misfit = kinds * apart + (reference.gaps == gaps   ? 0
                                                : reference.gaps.empty() ? 1
                                                                         : 2);
    if (misfit < least_misfit) best = &reference;
    least_misfit = std::min(least_misfit, misfit);
  }
  return *best->tail;
}

}  // namespace densketch::anomaly
