#include "picture/labels.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>

#include "densketch/notation.h"

namespace densketch::picture {
namespace {

/// The lengths of "2024", "2024-03", "2024-03-05", "14:30" and "14:30:59".
constexpr std::size_t year_length = 4;
constexpr std::size_t month_length = 7;
constexpr std::size_t date_length = 10;
constexpr std::size_t minute_length = 5;
constexpr std::size_t second_length = 8;

int exponent_of(double x) { return static_cast<int>(std::floor(std::log10(x) + 1e-9)); }

std::string formatted(double value, std::chars_format format, int precision) {
  std::array<char, 64> text{};
  return {text.begin(), std::to_chars(text.begin(), text.end(), value, format, precision).ptr};
}

std::string number_label(double value, double resolution) {
  const int last = exponent_of(std::max({resolution, 1e-15 * std::abs(value), 1e-300}));
  if (std::abs(value) < std::pow(10, last) / 2) return "0";
  const int first = exponent_of(std::abs(value));
  if (first >= 15 || first < -5) {
    return formatted(value, std::chars_format::general, std::max(1, first - last + 1));
  }
  const double unit = std::pow(10, last);
  std::string text = formatted(last > 0 ? std::round(value / unit) * unit : value,
                               std::chars_format::fixed, std::max(0, -last));
  if (last < 0) text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::string short_number_label(double value, double resolution) {
  constexpr std::string_view prefixes = "kMGT";
  const int thousands = std::abs(value) < 1000 ? 0 : exponent_of(std::abs(value)) / 3;
  if (resolution < 1000 || thousands == 0 || thousands > std::ssize(prefixes)) {
    return number_label(value, resolution < 1000 ? resolution : resolution / 10);
  }
  const double unit = std::pow(1000, thousands);
  return number_label(value / unit, resolution / unit / 10) + prefixes[thousands - 1];
}

std::string clock_label(double seconds, double resolution) {
  const double unit = std::clamp(power_of_ten(resolution), 1e-6, 1.0);
  const std::string text = spell(std::round(seconds / unit) * unit, Notation::time_of_day);
  if (resolution >= 1) return text.substr(0, resolution >= minute ? minute_length : second_length);
  return text.substr(0, second_length + 1 - exponent_of(unit));
}

double since_midnight(double time) { return time - day * std::floor(time / day); }

std::string date_label(double time, double resolution) {
  const std::size_t length = resolution >= year    ? year_length
                             : resolution >= month ? month_length
                                                   : date_length;
  return spell(time - since_midnight(time), Notation::date).substr(0, length);
}

/// Such as "Mar 5".
std::string day_label(double time) {
  constexpr std::string_view names = "JanFebMarAprMayJunJulAugSepOctNovDec";
  const std::chrono::year_month_day date =
      std::chrono::sys_days(std::chrono::days(static_cast<int>(time / day)));
  const std::size_t index = static_cast<unsigned>(date.month()) - 1;
  return std::string(names.substr(3 * index, 3)) + " " +
         std::to_string(static_cast<unsigned>(date.day()));
}

bool has_dates(Notation notation) {
  return notation == Notation::timestamp || notation == Notation::date;
}

}  // namespace

bool is_time(Notation notation) {
  return notation != Notation::number && notation != Notation::address;
}

double power_of_ten(double x) { return std::pow(10, exponent_of(std::max(x, 1e-300))); }

std::string rounded_label(Notation notation, double value, double resolution) {
  if (notation == Notation::number) return number_label(value, resolution);
  if (notation == Notation::address) return spell(std::max(0.0, std::round(value)), notation);
  if (notation == Notation::time_of_day) return clock_label(std::max(0.0, value), resolution);
  std::string date = date_label(value, resolution);
  if (notation == Notation::date || resolution >= day) return date;
  return date + " " + clock_label(since_midnight(value), resolution);
}

std::string tick_label(Notation notation, double value, double resolution) {
  if (notation == Notation::number) return short_number_label(value, resolution);
  if (!has_dates(notation) || resolution >= month)
    return rounded_label(notation, value, resolution);
  const double clock = since_midnight(value);
  return clock == 0 ? day_label(value) : clock_label(clock, resolution);
}

std::string exact_label(Notation notation, double value) {
  // Seven digits hide the error of a float32, and whole numbers keep all of theirs.
  const double resolution = std::abs(value) * 1e-6;
  return notation == Notation::number
             ? number_label(value, std::abs(value) < 1e15 ? std::min(resolution, 1.0) : resolution)
             : spell(value, notation);
}

std::string percent(double share) {
  if (share < 0.0005) return share < 1e-9 ? "0%" : "<0.1%";
  const bool needs_tenths = share < 0.0995 || share > 0.99;
  return number_label(100 * share, needs_tenths ? 0.1 : 1) + "%";
}

std::string time_context(Notation notation, Interval values) {
  if (!has_dates(notation)) return "";
  const bool is_one_day = date_label(values.low, day) == date_label(values.high, day);
  const std::string first = date_label(values.low, is_one_day ? day : year);
  const std::string last = date_label(values.high, is_one_day ? day : year);
  return first + (first == last ? "" : " to " + last) + (notation == Notation::date ? "" : ", UTC");
}

}  // namespace densketch::picture
