#include "analysis/anomaly/references.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "analysis/anomaly/meter.h"
#include "base/numbers.h"
#include "base/random.h"
#include "base/threads.h"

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

Tail tail_of(const Plan& plan, const Yardstick& yardstick, const Rows& all,
             const Shares& all_shares, Random random) {
  const std::size_t affordable =
      std::clamp(most_values / yardstick.width(), enough_rows, most_rows);
  const std::vector<std::size_t> picked =
      spaced(plan.rows, plan.reference.gap_count == 0 ? all.size() : affordable);
  Rows rows(yardstick.width());
  rows.append(all.batch(), picked);
  hide(plan.reference, random, rows);
  Shares shares(all_shares.size(), std::vector<double>(picked.size()));
  for (std::size_t k = 0; k < shares.size(); ++k) {
    convert({.data = all_shares[k].data()}, picked, shares[k].data());
  }

  std::vector<double> readings;
  Meter meter(yardstick);
  BlockReader(rows.batch()).for_each(0, rows.size(), [&](const Block& block, std::size_t first) {
    meter.read(block, shares, first);
    std::copy_n(meter.readings(), block.rows, std::back_inserter(readings));
  });
  return Tail({readings, rows.weights});
}

}  // namespace

std::vector<Reference> make_references(const Yardstick& yardstick, const Rows& rows,
                                       const Shares& shares, std::uint64_t seed) {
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

  std::vector<Reference> references(plans.size());
  for_each_task(plans.size(), [&](std::size_t i) {
    references[i] = plans[i].reference;
    references[i].tail = tail_of(plans[i], yardstick, rows, shares, Random(~seed, i));
  });
  return references;
}

const Tail& tail_for(std::span<const Reference> references, const Gaps& gaps) {
  const auto misfit = [&](const Reference& reference) {
    const std::size_t apart =
        std::max(reference.gap_count, gaps.size()) - std::min(reference.gap_count, gaps.size());
    return std::pair(apart, reference.gaps == gaps ? 0 : reference.gaps.empty() ? 1 : 2);
  };
  return std::ranges::min_element(references, {}, misfit)->tail;
}

}  // namespace densketch::anomaly
