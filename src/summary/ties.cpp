#include "summary/ties.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/numbers.h"

namespace densketch {
namespace {

/// How many of the most repeated values vote on the step.
constexpr std::size_t voters = 24;
/// How far from a lattice site a value may lie, in steps. It allows for sixtieths saved as
/// decimals.
constexpr double site_tolerance = 0.05;
/// A column of only a few values may be codes, which lie near some lattice by chance. It has a step
/// only if all lie on it but for floating-point error.
constexpr double exact_tolerance = 1e-3;
/// The share of rows that must be on the lattice. Chance puts a tenth there; asking for little more
/// lets the coarser unit win where two are mixed.
constexpr double least_share_on_sites = 0.15;
/// A column with so few values holds codes or grades, if it has this many rows at each on average:
/// more where they lie on a lattice, along which they could be smoothed. Neighbours among codes
/// need not be alike, so each that has a few rows is counted apart.
constexpr std::size_t most_codes = 8;
constexpr double least_rows_per_code = 4;
constexpr double least_rows_per_site = 32;
constexpr double few_rows = 5;

double rows_in(std::span<const Repeat> repeats) {
  double rows = 0;
  for (const Repeat& repeat : repeats) rows += repeat.count;
  return rows;
}

/// Orders by count, ties by value, and keeps the first `most`.
void keep_most_repeated(std::vector<Repeat>& repeats, std::size_t most) {
  const auto kept = static_cast<std::ptrdiff_t>(std::min(most, repeats.size()));
  std::ranges::partial_sort(repeats, repeats.begin() + kept, {}, [](const Repeat& repeat) {
    return std::pair(-repeat.count, repeat.value);
  });
  repeats.erase(repeats.begin() + kept, repeats.end());
}

struct Lattice {
  double anchor;
  double step;
  double tolerance;

  double nearest_site(double value) const { return std::rint((value - anchor) / step); }
  bool holds(double value) const {
    return std::abs((value - anchor) / step - nearest_site(value)) < tolerance;
  }
};

struct Occupancy {
  double sites = 0;
  double adjacent_sites = 0;
  double rows = 0;
};

Occupancy occupancy(const Lattice& lattice, std::span<const Repeat> in_order) {
  Occupancy result;
  double previous = -infinity;
  for (const Repeat& repeat : in_order) {
    if (!lattice.holds(repeat.value)) continue;
    const double site = lattice.nearest_site(repeat.value);
    result.sites += site != previous ? 1 : 0;
    result.adjacent_sites += site - previous == 1 ? 1 : 0;
    result.rows += repeat.count;
    previous = site;
  }
  return result;
}

std::vector<double> gaps_between(std::span<const Repeat> in_order) {
  std::vector<double> gaps;
  for (std::size_t i = 1; i < in_order.size(); ++i) {
    gaps.push_back(in_order[i].value - in_order[i - 1].value);
  }
  return gaps;
}

/// Steps worth trying, the largest first: gaps that were seen, and the units that people round to.
std::vector<double> candidate_steps(std::span<const Repeat> hot, std::span<const Repeat> all) {
  std::vector<double> gaps = gaps_between(hot);
  std::ranges::sort(gaps);
  const double typical = gaps[gaps.size() / 2];
  std::vector<double> steps;
  for (int shift = -4; shift <= 1; ++shift) {
    const double power = std::pow(10.0, std::floor(std::log10(typical)) + shift);
    for (const double unit : {1.0, 5.0 / 3, 2.0, 2.5, 5.0}) steps.push_back(unit * power);
  }
  for (const double gap : {typical, gaps[0], std::ranges::min(gaps_between(all))}) {
    // A gap that is a round unit but for floating-point error would only be a worse spelling of it.
    const auto same = [&](double step) { return std::abs(step / gap - 1) < 1e-3; };
    if (std::ranges::none_of(steps, same)) steps.push_back(gap);
  }
  std::erase_if(steps, [&](double step) { return step > 1.1 * typical; });
  std::ranges::sort(steps, std::greater());
  return steps;
}

/// The rows at the fuller of a value's two neighbouring sites.
double rows_beside(std::span<const Repeat> in_order, std::size_t index, double step) {
  const double value = in_order[index].value;
  double below = 0;
  double above = 0;
  for (std::size_t i = index; i > 0 && in_order[i - 1].value >= value - 1.5 * step; --i) {
    below += in_order[i - 1].count;
  }
  for (std::size_t i = index + 1; i < in_order.size() && in_order[i].value <= value + 1.5 * step;
       ++i) {
    above += in_order[i].count;
  }
  return std::max(below, above);
}

}  // namespace

bool Ties::is_atom(double value) const { return std::ranges::find(atoms, value) != atoms.end(); }

std::vector<Repeat> repeats_in(std::span<const double> sorted) {
  std::vector<Repeat> repeats;
  repeats.reserve(sorted.size());
  for (const double value : sorted) {
    if (repeats.empty() || repeats.back().value != value) repeats.push_back({value, 0});
    repeats.back().count += 1;
  }
  return repeats;
}

bool is_untied(std::span<const double> sorted) {
  return sorted.size() > 2 && std::ranges::adjacent_find(sorted) == sorted.end();
}

double find_step(std::span<const Repeat> repeats) {
  const double rows = rows_in(repeats);
  if (rows - real(repeats.size()) < rows / 512) return 0;
  std::vector<Repeat> ranked;
  std::ranges::copy_if(repeats, std::back_inserter(ranked), [](Repeat r) { return r.count >= 2; });
  if (ranked.size() < 3) return 0;
  keep_most_repeated(ranked, voters);
  std::vector<Repeat> hot = ranked;
  std::ranges::sort(hot, {}, &Repeat::value);

  // A few round atoms over a smooth spread are not a lattice, so the heaviest values do not count.
  std::span<const Repeat> heaviest(ranked.data(), std::min<std::size_t>(8, ranked.size()));
  if (rows - rows_in(heaviest) < 32) heaviest = heaviest.first(1);
  const double others = rows - rows_in(heaviest);

  const bool are_few = repeats.size() <= max_atoms;
  for (const double step : candidate_steps(hot, repeats)) {
    const Lattice lattice{ranked[0].value, step, are_few ? exact_tolerance : site_tolerance};
    if (occupancy(lattice, hot).sites < 0.75 * real(hot.size())) continue;
    const Occupancy all = occupancy(lattice, repeats);
    if (are_few && all.rows < rows) continue;
    const double others_on_sites = all.rows - occupancy(lattice, heaviest).rows;
    if (all.adjacent_sites >= 2 && others_on_sites >= least_share_on_sites * others) return step;
  }
  return 0;
}

std::vector<double> find_atoms(std::span<const Repeat> repeats, double step, const Ties& earlier,
                               double least_share) {
  const double rows = rows_in(repeats);
  const double rows_each = step > 0 ? least_rows_per_site : least_rows_per_code;
  const bool are_codes = repeats.size() <= most_codes && rows >= rows_each * real(repeats.size());
  std::vector<Repeat> found;
  for (std::size_t i = 0; i < repeats.size(); ++i) {
    const double count = repeats[i].count;
    const bool is_code = are_codes && count >= few_rows;
    if (!is_code && (count < std::min(rows, 2.0) || count < least_share / 4 * rows)) continue;
    const bool heavy = count >= least_share * rows || earlier.is_atom(repeats[i].value);
    // Heaped well above the sites beside it; or else one of the only values that there are.
    if (is_code || (heavy && (are_codes || count >= 4 * rows_beside(repeats, i, step) + 8)) ||
        (repeats.size() <= 2 && step == 0)) {
      found.push_back(repeats[i]);
    }
  }
  keep_most_repeated(found, max_atoms);
  std::vector<double> atoms(found.size());
  std::ranges::transform(found, atoms.begin(), &Repeat::value);
  return atoms;
}

}  // namespace densketch
