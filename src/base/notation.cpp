#include "densketch/notation.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>

#include "base/address.h"
#include "densketch/error.h"

namespace densketch {
namespace {

constexpr double seconds_a_day = 86'400;

struct TimeUnit {
  std::string_view name;
  double seconds;
};

constexpr std::array<TimeUnit, 8> units = {{{"w", 7 * seconds_a_day},
                                            {"d", seconds_a_day},
                                            {"h", 3600},
                                            {"m", 60},
                                            {"min", 60},
                                            {"s", 1},
                                            {"ms", 1e-3},
                                            {"us", 1e-6}}};

std::string digits_of(double value, auto... format) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value, format...).ptr};
}

std::string spell_number(double value) {
  const bool is_moderate = value == 0 || (std::abs(value) >= 1e-4 && std::abs(value) < 1e16);
  return digits_of(value, is_moderate ? std::chars_format::fixed : std::chars_format::scientific);
}

/// The last `width` digits of `part`, after a mark.
void append_part(std::string& text, std::string_view mark, std::int64_t part, std::size_t width) {
  std::array<char, 8> digits{};
  for (std::size_t i = width; i-- > 0; part /= 10) digits[i] = static_cast<char>('0' + part % 10);
  for (const char letter : mark) text.push_back(letter);
  text.append(digits.data(), width);
}

void append_clock(std::string& text, std::chrono::microseconds since_midnight) {
  const std::chrono::hh_mm_ss clock(since_midnight);
  append_part(text, clock.is_negative() ? "-" : "", clock.hours().count(), 2);
  append_part(text, ":", clock.minutes().count(), 2);
  append_part(text, ":", clock.seconds().count(), 2);
  if (clock.subseconds().count() != 0) append_part(text, ".", clock.subseconds().count(), 6);
}

std::string spell_time(double seconds, Notation notation) {
  using namespace std::chrono;
  auto time = round<microseconds>(duration<double>(seconds));
  std::string text;
  text.reserve(sizeof "2024-01-31 13:05:09.000001");
  if (notation != Notation::time_of_day) {
    const days day = floor<days>(time);
    const year_month_day date{sys_days(day)};
    append_part(text, "", static_cast<int>(date.year()), 4);
    append_part(text, "-", static_cast<unsigned>(date.month()), 2);
    append_part(text, "-", static_cast<unsigned>(date.day()), 2);
    if (notation == Notation::date && time == day) return text;
    text += ' ';
    time -= day;
  }
  append_clock(text, time);
  return text;
}

}  // namespace

std::string spell(double value, Notation notation) {
  if (notation == Notation::address) {
    const std::optional<Address> address = Address::of_number(value);
    if (!address) return spell_number(value);
    return address->text().append(address->is_ipv6() ? Address::kept_ipv6_suffix : "");
  }
  // The years 0 to 9999.
  constexpr Interval calendar{-62'167'219'200, 253'402'300'799};
  constexpr Interval two_digit_hours{-359'999, 359'999};
  const bool is_time =
      notation != Notation::number &&
      (notation == Notation::time_of_day ? two_digit_hours : calendar).contains(value);
  return is_time ? spell_time(value, notation) : spell_number(value);
}

std::string spell_briefly(double value, Notation notation, double extent) {
  if (std::isnan(value)) return "-";
  if (notation == Notation::number) {
    // A count or a time reads badly with an exponent.
    const bool is_long = std::abs(value) >= 999'999 && std::abs(value) < 1e15;
    return is_long ? digits_of(value, std::chars_format::fixed, 0)
                   : digits_of(value, std::chars_format::general, 6);
  }
  if (notation == Notation::date) {
    return spell(std::round(value / seconds_a_day) * seconds_a_day, notation);
  }
  return spell(notation == Notation::address || extent < 60 ? value : std::floor(value), notation);
}

std::optional<double> read_duration(std::string_view text) {
  double count = 0;
  std::string_view name(std::from_chars(text.begin(), text.end(), count).ptr, text.end());
  if (name.starts_with(' ')) name.remove_prefix(1);
  const auto* unit = std::ranges::find(units, name, &TimeUnit::name);
  const double seconds = unit == units.end() ? 0 : count * unit->seconds;
  return seconds > 0 && std::isfinite(seconds) ? std::optional(seconds) : std::nullopt;
}

double parse_duration(std::string_view text) {
  if (const auto seconds = read_duration(text)) return *seconds;
  throw Error('"' + std::string(text) + "\" is not a duration, such as 250ms, 30s, 5m, 1.5h or 2d");
}

std::string spell_duration(double seconds) {
  if (seconds == 0) return "0s";
  const auto* unit = std::find_if(units.begin() + 1, units.end() - 1,
                                  [&](const TimeUnit& one) { return one.seconds <= seconds; });
  return digits_of(seconds / unit->seconds, std::chars_format::general, 4).append(unit->name);
}

}  // namespace densketch
