#include "input/cells/cell.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

#include "input/cells/addresses.h"
#include "input/cells/times.h"
#include "input/text.h"

namespace densketch::input {
namespace {

using namespace std::string_view_literals;

/// From R, pandas, databases, SAS, Zeek and spreadsheets.
constexpr std::array missing_spellings = {
    "na"sv,      "n/a"sv,    "n.a."sv,    "nan"sv,     "-nan"sv,  "nat"sv,
    "<na>"sv,    "null"sv,   "(null)"sv,  "none"sv,    "nil"sv,   "\\n"sv,
    "#n/a"sv,    "#na"sv,    "#div/0!"sv, "#value!"sv, "#num!"sv, "#ref!"sv,
    "missing"sv, "#name?"sv, "#null!"sv,  "(empty)"sv, "–"sv,     "—"sv};
constexpr std::size_t longest_missing_spelling = 7;

/// Thousands are also set off by an apostrophe, and by plain, no-break and thin spaces.
constexpr std::array neutral_group_marks = {"'"sv, "’"sv, " "sv, "\u00a0"sv, "\u202f"sv};

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits(
      text.begin(), std::ranges::find_if(text, [](char c) { return c < '0' || c > '9'; }));
  text.remove_prefix(digits.size());
  return digits;
}

/// A number spelled again in the one way that from_chars reads. The next call overwrites it.
std::string_view respelled(std::string_view text, char decimal_mark, std::string_view group_mark) {
  thread_local std::string plain;
  const bool negative = take(text, "-") || take(text, "−");
  if (!negative) take(text, "+");
  const std::string_view digits = take_digits(text);
  plain.assign(negative ? 1 : 0, '-').append(digits);

  const bool may_be_grouped = !digits.empty() && digits.size() <= 3 && digits.front() != '0';
  const auto take_mark = [&](std::string_view mark) { return take(text, mark); };
  while (may_be_grouped &&
         (take_mark(group_mark) || std::ranges::any_of(neutral_group_marks, take_mark))) {
    const std::string_view group = take_digits(text);
    if (group.size() != 3) return {};
    plain += group;
  }
  if (text == "," || text.starts_with(group_mark) || text.starts_with('-')) return {};
  if (take(text, {&decimal_mark, 1})) plain += '.';
  return plain += text;
}

}  // namespace

std::string_view describe(Kind kind) {
  constexpr std::array descriptions = {"a value"sv,      "text"sv,   "a number"sv,
                                       "a timestamp"sv,  "a date"sv, "a time of day"sv,
                                       "an IP address"sv};
  return descriptions.at(static_cast<std::size_t>(kind));
}

std::string_view bare(std::string_view cell) {
  cell = trimmed(cell);
  const bool is_quoted = cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
  return is_quoted ? trimmed(cell.substr(1, cell.size() - 2)) : cell;
}

bool is_missing(std::string_view cell) {
  if (cell.size() > longest_missing_spelling) return false;
  if (std::ranges::any_of(cell, [](char c) { return c >= '1' && c <= '9'; })) return false;
  return cell.find_first_not_of("-.?*") == std::string_view::npos ||
         std::ranges::count(missing_spellings, lowercase(cell)) > 0;
}

std::string with_decimal_point(std::string_view number) {
  return std::string(respelled(bare(number), ',', "."));
}

bool is_formula(std::string_view cell) {
  const std::size_t start = cell.find_first_not_of("\t\r\n");
  if (start == std::string_view::npos || cell.substr(start, 1).find_first_of("=+-@") != 0) {
    return false;
  }
  const auto is_operand = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter > 127;
  };
  return (cell[start] == '=' || std::ranges::any_of(cell, is_operand)) && is_text(cell);
}

std::string_view unguarded(std::string_view cell) {
  return cell.starts_with('\'') && is_formula(cell.substr(1)) ? cell.substr(1) : cell;
}

Reading read_cell(std::string_view cell) {
  cell = bare(cell);
  if (is_missing(cell)) return {.kind = Kind::empty};
  // Before numbers, as 192.168.100.200 is also a number with its thousands marked.
  if (const auto address = read_address(cell)) return Reading::certain(Kind::address, *address);
  const Reading number{Kind::number, parsed<double>(respelled(cell, '.', ",")),
                       parsed<double>(respelled(cell, ',', "."))};
  return number.american || number.european ? number : read_time(cell);
}

}  // namespace densketch::input
