#include "cli/scope.h"

#include <algorithm>
#include <set>

#include "cli/conditions.h"
#include "cli/options.h"
#include "cli/summary.h"
#include "input/text.h"

namespace densketch::cli {

Option Scope::columns_option() {
  return list("-c,--columns", "COLS", "Only these columns (default: all that are not given)",
              columns);
}

Option Scope::given_option() {
  return list("--given", "CONDITIONS", "Only rows like these, such as 'port=443,bytes>1e3'", given);
}

std::vector<Condition> Scope::conditions(const Density& whole) const {
  std::vector<Condition> all;
  for (const std::string& text : given) {
    std::ranges::copy(parse_conditions(text, whole.specs()), std::back_inserter(all));
  }
  return all;
}

double Scope::probability(const std::string& text, const Density& whole) const {
  std::vector<Condition> asked = parse_conditions(text, whole.specs());
  const std::vector<Condition> known = conditions(whole);
  std::set<std::size_t> gone;
  for (const Condition& condition : known) gone.insert(condition.column);
  if (std::ranges::none_of(asked,
                           [&](const Condition& one) { return gone.contains(one.column); })) {
    for (Condition& one : asked)
      one.column -= std::distance(gone.begin(), gone.lower_bound(one.column));
    return whole.conditional(known).probability(asked);
  }
  const double below = whole.probability(known);
  if (below == 0) throw Error("--given has probability zero, so its columns cannot be asked about");
  asked.insert(asked.end(), known.begin(), known.end());
  return std::min(1.0, whole.probability(asked) / below);
}

Density named_density(const Sketch& sketch) {
  return sketch.density().renamed(column_names(sketch));
}

Density Scope::narrowed(const Density& whole) const {
  const Density rest = whole.conditional(conditions(whole));
  std::vector<std::size_t> chosen;
  for (const std::string& text : columns) {
    const bool is_one = std::ranges::count(rest.specs(), text, &ColumnSpec::name) > 0;
    for (const std::string_view name :
         is_one ? std::vector<std::string_view>{text} : input::split(text, ',')) {
      const std::string& known =
          whole.specs()[parse_column(input::trimmed(name), whole.specs())].name;
      const auto left = std::ranges::find(rest.specs(), known, &ColumnSpec::name);
      if (left == rest.specs().end()) {
        throw Error("column " + input::in_quotes(known) +
                    " is given, so only --prob can ask about it");
      }
      chosen.push_back(static_cast<std::size_t>(left - rest.specs().begin()));
    }
  }
  return chosen.empty() ? rest : rest.marginal(chosen);
}

}  // namespace densketch::cli
