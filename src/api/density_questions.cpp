// The members of `Density` that integrate it, or draw from it.

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "analysis/questions/questions.h"
#include "api/checks.h"
#include "densketch/density.h"

namespace densketch {
namespace {

/// An expectation's function is given this many values at a time.
constexpr std::size_t batch_values = 1 << 20;

template <class Work>
auto computed(int threads, Work work) {
  decltype(work()) result{};
  with_threads(threads, [&] { result = work(); });
  return result;
}

/// One condition for each column that has any, in order.
std::vector<Condition> combined(std::span<const Condition> conditions, std::size_t columns) {
  std::map<std::size_t, Condition> by_column;
  for (const Condition& next : conditions) {
    check_column(next.column, columns);
    if (std::isnan(next.values.low) || std::isnan(next.values.high)) {
      throw Error("a condition's value is not a number");
    }
    Condition& all = by_column.try_emplace(next.column, next).first->second;
    std::tie(all.values.low, all.excludes_low) = std::max(
        std::pair(all.values.low, all.excludes_low), std::pair(next.values.low, next.excludes_low));
    if (std::pair(next.values.high, !next.excludes_high) <
        std::pair(all.values.high, !all.excludes_high)) {
      all.values.high = next.values.high;
      all.excludes_high = next.excludes_high;
    }
  }
  std::vector<Condition> each;
  each.reserve(by_column.size());
  for (const auto& [column, condition] : by_column) each.push_back(condition);
  return each;
}

}  // namespace

Density Density::over(Model model, std::span<const std::size_t> columns) const {
  return {std::make_shared<Model>(std::move(model)), picked<ColumnSpec>(specs(), columns),
          threads_};
}

double Density::probability(std::span<const Condition> conditions) const {
  return computed(threads_, [&] { return model_->probability(combined(conditions, columns())); });
}

void Density::masses(const Axes& edges, std::span<double> out) const {
  check_width("the edges have", edges.size(), columns());
  for (const std::vector<double>& along : edges) {
    const auto falls = [](double edge, double next) { return !(edge <= next); };
    if (along.size() < 2 || std::ranges::adjacent_find(along, falls) != along.end()) {
      throw Error("each column needs two or more edges, in rising order");
    }
  }
  check_room(out, cells_of(edges));
  with_threads(threads_, [&] { model_->masses(edges, out.data()); });
}

Density Density::marginal(std::span<const std::size_t> columns) const {
  for (const std::size_t column : columns) check_column(column, this->columns());
  if (columns.empty() || std::set(columns.begin(), columns.end()).size() < columns.size()) {
    throw Error("a marginal needs one or more columns, each named once");
  }
  return over(computed(threads_, [&] { return model_->marginal(columns); }), columns);
}

Density Density::rough() const {
  return {std::make_shared<Model>(model_->frozen()), specs(), threads_};
}

Density Density::conditional(std::span<const Condition> conditions) const {
  const std::vector<Condition> each = combined(conditions, columns());
  const std::vector<std::size_t> rest = free_columns<Condition>(each, columns());
  if (rest.empty()) throw Error("every column is given, which leaves none to ask about");
  return over(computed(threads_, [&] { return model_->conditional(each); }), rest);
}

Moments Density::moments() const {
  return computed(threads_, [&] { return moments_of(*model_); });
}

std::vector<Mode> Density::modes() const {
  return computed(threads_, [&] { return modes_of(*model_); });
}

Region Density::highest_density_region(double mass) const {
  if (!(mass > 0 && mass < 1)) throw Error("a region's mass must be between 0 and 1");
  return computed(threads_, [&] { return densketch::highest_density_region(*model_, mass); });
}

void Density::sample(std::span<double> rows, std::uint64_t seed, std::uint64_t first) const {
  check_room(rows, round_up(rows.size(), columns()));
  with_threads(threads_, [&] { model_->draw({.seed = seed, .first = first}, rows); });
}

Expectation Density::expectation(const RowFunction& function, std::uint64_t draws,
                                 std::uint64_t seed) const {
  if (draws < 2) throw Error("an expectation needs at least 2 draws");
  std::vector<double> rows;
  std::vector<double> values;
  double mean = 0;
  double squares = 0;
  for (std::uint64_t done = 0; done < draws;) {
    values.resize(std::min<std::uint64_t>(draws - done, batch_values / columns()));
    rows.resize(values.size() * columns());
    sample(rows, seed, done);
    function(Batch::of_rows(rows, columns()), values);
    // Welford's update, which keeps its digits however far the mean is from zero.
    for (const double value : values) {
      const double excess = value - mean;
      mean += excess / real(++done);
      squares += excess * (value - mean);
    }
  }
  return {mean, std::sqrt(squares / real(draws - 1) / real(draws))};
}

}  // namespace densketch
