// The marginals and conditionals of a model.

#include <algorithm>
#include <utility>

#include "estimate/model.h"
#include "estimate/narrowing.h"
#include "estimate/refit.h"

namespace densketch {
namespace {

Restriction restriction_of(const Marginal& marginal, const Condition& condition) {
  const auto [low, high] = condition.values;
  const bool is_single = low == high && !condition.excludes_low && !condition.excludes_high;
  const Interval values = is_single ? marginal.cover(low) : marginal.cuts(condition);
  if (is_single ? !(values.low <= values.high) : !(values.low < values.high)) {
    throw_impossible_conditions();
  }
  return {condition.column, values, is_single};
}

/// Throws if a column cannot meet its condition.
std::vector<Restriction> restrictions_of(const Model& model,
                                         std::span<const Condition> conditions) {
  std::vector<Restriction> restrictions;
  for (const Condition& condition : conditions) {
    restrictions.push_back(restriction_of(model.column(condition.column), condition));
  }
  return restrictions;
}

}  // namespace

bool Model::narrows_to(std::size_t columns) const {
  return narrowing_ && columns < rank() && columns <= narrow_columns_ &&
         (rank() > max_wavelet_columns || method() != Method::wavelet);
}

Model Model::narrowed_by(std::function<Model(std::span<const std::size_t>)> make,
                         std::size_t columns) && {
  narrowing_ = std::make_shared<Narrowing>(std::move(make));
  narrow_columns_ = columns;
  return std::move(*this);
}

Model Model::marginal(std::span<const std::size_t> columns) const {
  if (columns.size() == rank() && std::ranges::is_sorted(columns)) return *this;
  if (columns.size() == 1) return {{column(columns[0])}, Independent()};
  std::optional<Model> result;
  bool has_marginals = false;
  if (narrows_to(columns.size())) {
    result = narrowing_->of(columns);
  } else {
    with_proper_law([&](const auto& law, Bases bases) {
      if (auto closed = law.marginal(bases, columns))
        result.emplace(picked(bases, columns), std::move(*closed));
    });
    has_marginals = result && marginals_.empty() && !positive_part_;
  }
  if (!result) result = refitted_marginal(proper(), columns);
  result->marginals_.clear();
  for (std::size_t j = 0; j < columns.size() && !has_marginals; ++j) {
    result->marginals_.push_back(Lazy<Marginal>::of(column(columns[j])));
  }
  return *result;
}

Model Model::conditional_by_law(std::span<const Condition> conditions) const {
  const std::vector<Restriction> restrictions = restrictions_of(*this, conditions);
  std::optional<Model> result;
  with_proper_law([&](const auto& law, Bases bases) {
    if (auto closed = law.conditional(bases, restrictions)) {
      result.emplace(std::move(closed->bases), std::move(closed->law),
                     std::move(closed->marginals));
    }
  });
  if (!result) return refitted(proper(), restrictions);
  return result->rank() == 1 ? Model({result->column(0)}, Independent()) : *result;
}

Model Model::conditional(std::span<const Condition> conditions) const {
  if (conditions.empty()) return *this;
  if (!narrows_to(conditions.size() + 1)) return conditional_by_law(conditions);

  // The law is a mixture, which keeps its bases. Few questions need it, and it is slow to fit.
  restrictions_of(*this, conditions);
  const std::vector given(conditions.begin(), conditions.end());
  const std::vector<std::size_t> rest = free_columns(conditions, rank());
  Model result(std::make_shared<std::vector<Marginal>>(picked<Marginal>(*bases_, rest)),
               Lazy<Law>([whole = *this, given] { return whole.conditional_by_law(given).law(); }),
               method_);

  // A question about a few of the rest goes to a model of just those and the given columns.
  const auto make = [whole = *this, given, rest](std::span<const std::size_t> asked) {
    std::vector<Condition> first = given;
    std::vector<std::size_t> columns;
    columns.reserve(first.size() + asked.size());
    for (Condition& condition : first) {
      columns.push_back(std::exchange(condition.column, columns.size()));
    }
    for (const std::size_t j : asked) columns.push_back(rest[j]);
    return whole.marginal(columns).conditional(first);
  };
  for (std::size_t j = 0; j < result.rank(); ++j) {
    result.marginals_.emplace_back([make, j] { return make({&j, 1}).column(0); });
  }
  return std::move(result).narrowed_by(make, narrow_columns_ - conditions.size());
}

}  // namespace densketch
