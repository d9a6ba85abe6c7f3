#include "cli/arguments/scope.h"

#include <algorithm>
#include <ranges>

#include "cli/arguments/conditions.h"
#include "cli/arguments/options.h"
#include "input/text.h"

namespace densketch::cli {

Option ScopeOptions::columns_option() {
  return list("-c,--columns", "COLS", "Only these columns (default: all that are not given)",
              columns);
}

Option ScopeOptions::given_option() {
  return list("--given", "CONDITIONS", "Only rows like these, such as 'port=443,bytes>1e3'", given);
}

Scope::Scope(const Sketch& sketch, const ScopeOptions& options)
    : options_(options),
      names_(column_names(sketch.columns())),
      whole_(sketch.density().renamed(names_)) {
  for (const std::string& text : options.given) {
    std::ranges::copy(parse_conditions(text, whole_.specs()), std::back_inserter(given_));
  }
}

const Density& Scope::rest() { return rest_ ? *rest_ : rest_.emplace(whole_.conditional(given_)); }

bool Scope::is_given(std::size_t column) const {
  return std::ranges::count(given_, column, &Condition::column) > 0;
}

std::size_t Scope::place_in_rest(std::size_t column) const {
  return static_cast<std::size_t>(std::ranges::count_if(
      std::views::iota(std::size_t{0}, column), [&](std::size_t one) { return !is_given(one); }));
}

Density Scope::density() {
  std::vector<std::size_t> chosen = parse_columns(options_.columns, names_);
  for (std::size_t& column : chosen) {
    if (is_given(column)) {
      throw Error("column " + input::in_quotes(names_[column]) +
                  " is given, so only --prob can ask about it");
    }
    column = place_in_rest(column);
  }
  return chosen.empty() ? rest() : rest().marginal(chosen);
}

double Scope::probability(const std::string& text) {
  std::vector<Condition> asked = parse_conditions(text, whole_.specs());
  if (std::ranges::none_of(asked, [&](const Condition& one) { return is_given(one.column); })) {
    for (Condition& one : asked) one.column = place_in_rest(one.column);
    return rest().probability(asked);
  }
  const double below = whole_.probability(given_);
  if (below == 0) throw Error("--given has probability zero, so its columns cannot be asked about");
  asked.insert(asked.end(), given_.begin(), given_.end());
  return std::min(1.0, whole_.probability(asked) / below);
}

}  // namespace densketch::cli
