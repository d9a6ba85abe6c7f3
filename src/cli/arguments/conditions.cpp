#include "cli/arguments/conditions.h"

#include "cli/arguments/columns.h"
#include "cli/arguments/notation.h"
#include "densketch/error.h"
#include "input/text.h"

namespace densketch::cli {
namespace {

using input::in_quotes;
using input::trimmed;

/// That the column stands in this relation to a value.
Condition compared(std::size_t column, std::string_view sign, std::string_view value,
                   Notation notation) {
  if (sign[0] == '=' &&
      (value.find('/') != std::string_view::npos && notation == Notation::address)) {
    return {column, parse_interval(value, notation)};
  }
  const double x = parse_value(value, notation);
  Condition condition{column};
  // Among timestamps, a date is the whole day.
  if (notation == Notation::timestamp && input::read_cell(value).kind == input::Kind::date) {
    const double next = x + 86'400;
    if (sign[0] != '<') condition.values.low = sign == ">" ? next : x;
    if (sign[0] != '>') condition.values.high = sign == "<" ? x : next;
    condition.excludes_high = true;
    return condition;
  }
  if (sign[0] != '<') condition.values.low = x;
  if (sign[0] != '>') condition.values.high = x;
  condition.excludes_low = sign == ">";
  condition.excludes_high = sign == "<";
  return condition;
}

/// A clause cut at its signs: "1<x<=2" has the terms 1, x and 2.
struct Clause {
  Clause(std::string_view text, std::span<const std::string> names) {
    for (;;) {
      // A column's name may have a sign in it.
      std::size_t from = 0;
      text = trimmed(text);
      for (const std::string& name : names)
        from = text.starts_with(name) ? std::max(from, name.size()) : from;
      const std::size_t at = text.find_first_of("<>=", from);
      terms.push_back(trimmed(text.substr(0, at)));
      if (at == std::string_view::npos) return;
      signs.push_back(text.substr(at, text.substr(at + 1).starts_with('=') ? 2 : 1));
      text.remove_prefix(at + signs.back().size());
    }
  }

  std::vector<std::string_view> terms;
  std::vector<std::string_view> signs;
};

std::string turned(std::string_view sign) {
  return (sign[0] == '<' ? ">" : sign[0] == '>' ? "<" : "=") + std::string(sign.substr(1));
}

void add_clause(std::string_view text, std::span<const ColumnSpec> columns,
                std::vector<Condition>& all) {
  const std::vector<std::string> names = column_names(columns);
  const auto [terms, signs] = Clause(text, names);
  if (signs.empty() || signs.size() > 2 || terms[0].ends_with('!')) {
    throw Error(in_quotes(text) +
                " is not a comparison such as price<100, 10<=price<20 or port=443");
  }
  const bool is_reversed =
      !find_column(terms[0], names) && find_column(terms[1], names) && !terms[1].empty();
  const std::size_t place = signs.size() == 2 || is_reversed ? 1 : 0;
  const std::size_t column = parse_column(terms[place], names);
  const Notation notation = columns[column].notation;
  if (place == 1) all.push_back(compared(column, turned(signs[0]), terms[0], notation));
  if (place < signs.size())
    all.push_back(compared(column, signs[place], terms[place + 1], notation));
}

}  // namespace

std::vector<Condition> parse_conditions(std::string_view text,
                                        std::span<const ColumnSpec> columns) {
  std::vector<Condition> conditions;
  // A column's name may have a comma in it, and then the piece before has no sign.
  std::size_t start = 0;
  for (std::size_t comma = 0; (comma = text.find(',', comma)) != std::string_view::npos; ++comma) {
    if (text.find_first_of("<>=", start) > comma) continue;
    add_clause(text.substr(start, comma - start), columns, conditions);
    start = comma + 1;
  }
  add_clause(text.substr(start), columns, conditions);
  return conditions;
}

}  // namespace densketch::cli
