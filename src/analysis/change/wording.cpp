#include "analysis/change/wording.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "densketch/event.h"
#include "densketch/notation.h"

namespace densketch {

std::string_view name_of(Cause cause) {
  constexpr std::array<std::string_view, 8> names = {"box",   "value",      "location", "spread",
                                                     "tails", "dependence", "missing",  "rate"};
  return names.at(static_cast<std::size_t>(cause));
}

std::string_view name_of(EventKind kind) {
  constexpr std::array<std::string_view, 9> names = {
      "change", "missing", "rate", "silence", "settled", "end", "drift", "dull", "anomaly"};
  return names.at(static_cast<std::size_t>(kind));
}

std::vector<std::size_t> columns_of(std::span<const Finding> findings) {
  std::vector<std::size_t> columns;
  for (const Finding& finding : findings) {
    for (const std::size_t column : finding.columns) {
      if (std::ranges::count(columns, column) == 0) columns.push_back(column);
    }
  }
  return columns;
}

namespace change {
namespace {

constexpr int most_digits = 17;

/// Through decimal text, so that the result prints as briefly as it reads.
double with_digits(double value, int digits) {
  std::array<char, 32> text{};
  const char* end =
      std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific, digits - 1).ptr;
  std::from_chars(text.data(), end, value);
  return value;
}

std::string describe(const Side& side, const Schema& schema) {
  const std::string label = label_of(schema, side.column);
  if (schema.is_text(side.column)) {
    return label + (side.value ? " = \"" + *side.value + '"' : " is a rare value");
  }
  if (side.value) return label + " = " + *side.value;
  const auto [low, high] = side.range;
  const Notation notation = schema.numbers[side.column].notation;
  if (std::isinf(low) && std::isinf(high)) return label + " is present";
  if (std::isinf(low)) return label + " < " + spell(high, notation);
  if (std::isinf(high)) return label + " >= " + spell(low, notation);
  return label + " in [" + spell(low, notation) + ", " + spell(high, notation) + ")";
}

/// What a smooth score says, before the box that shows it best.
std::string preamble(const Finding& finding, const Schema& schema, bool rose) {
  const std::string label = label_of(schema, finding.columns[0]);
  switch (finding.cause) {
    case Cause::location:
      return label + (rose ? " rose, " : " fell, ");
    case Cause::spread:
      return label + (rose ? " spread out, " : " narrowed, ");
    case Cause::tails:
      return label + " changed shape, ";
    case Cause::dependence:
      return "the correlation of " + label + " and " + label_of(schema, finding.columns[1]) +
             (rose ? " rose, " : " fell, ");
    default:
      return "";
  }
}

}  // namespace

std::string label_of(const Schema& schema, std::size_t column) {
  return schema.name(column).empty() ? "column " + std::to_string(column) : schema.name(column);
}

std::string percent(double share, double other) {
  constexpr double least_shown = 5e-6;
  if (share < least_shown) return "0%";
  int digits = share > 0.99 ? 3 : 2;
  while (digits < 5 && std::abs(with_digits(share, digits) - share) > std::abs(share - other) / 8) {
    ++digits;
  }
  return spell(with_digits(100 * share, digits)) + "%";
}

double rounded_within(double value, double tolerance) {
  if (std::abs(value) <= tolerance) return 0;
  for (int digits = 1; digits < most_digits; ++digits) {
    const double rounded = with_digits(value, digits);
    if (std::abs(rounded - value) <= tolerance) return rounded;
  }
  return value;
}

std::string roughly(double value) { return spell(with_digits(value, 3)); }

std::string describe(const Finding& finding, const Schema& schema, bool rose) {
  if (finding.cause == Cause::rate) {
    return "rows a second: " + roughly(finding.before) + " -> " + roughly(finding.after);
  }
  std::string text = preamble(finding, schema, rose);
  for (const Side& side : finding.box) {
    text += (&side == finding.box.data() ? "" : " and ") + describe(side, schema);
  }
  if (finding.cause == Cause::missing) text = label_of(schema, finding.columns[0]) + " is missing";
  return text + ": " + percent(finding.before, finding.after) + " -> " +
         percent(finding.after, finding.before) + " of rows";
}

std::string join(std::span<const Finding> findings) {
  std::string text;
  for (const Finding& finding : findings) text += (text.empty() ? "" : "; ") + finding.text;
  return text;
}

}  // namespace change
}  // namespace densketch
