#include "picture/round_values.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

#include "picture/labels.h"

namespace densketch::picture {
namespace {

constexpr std::array clock_spacings = {
    1.0,        2.0,        5.0,         10.0,        15.0,        30.0,    minute,
    2 * minute, 5 * minute, 10 * minute, 15 * minute, 30 * minute, hour,    2 * hour,
    3 * hour,   6 * hour,   12 * hour,   day,         2 * day,     7 * day, 14 * day};
/// 1970 began on a Thursday, and weeks are counted from a Monday.
constexpr double first_monday = 4 * day;
/// Past this, a year no longer fits the calendar's types.
constexpr double latest_time = 9e11;

double decimal_spacing(double least) {
  const double power = power_of_ten(least);
  for (const double multiple : {1, 2, 5}) {
    if (multiple * power >= least * (1 - 1e-9)) return multiple * power;
  }
  return 10 * power;
}

std::vector<RoundValue> multiples(Interval within, double spacing, double origin = 0) {
  const double first = std::ceil((within.low - origin) / spacing);
  std::vector<RoundValue> values;
  for (int i = 0; i <= within.width() / spacing; ++i) {
    const double value = origin + (first + i) * spacing;
    if (value <= within.high) values.push_back({value, spacing});
  }
  return values;
}

std::vector<RoundValue> first_days(Interval within, double least_spacing) {
  double months = 12 * decimal_spacing(std::max(1.0, least_spacing / year));
  for (const double fewer : {6, 3, 2, 1}) {
    if (fewer * year / 12 >= least_spacing) months = fewer;
  }
  const auto months_to = [](double time) { return 12 * (1970 + time / (365.2425 * day)); };
  std::vector<RoundValue> values;
  for (const RoundValue each :
       multiples({months_to(within.low) - 1, months_to(within.high) + 1}, months)) {
    const std::chrono::year_month_day date =
        std::chrono::year(0) / 1 / 1 + std::chrono::months(static_cast<int>(each.value));
    const double time =
        day * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
    if (within.contains(time)) values.push_back({time, months < 12 ? month : year});
  }
  return values;
}

}  // namespace

std::vector<RoundValue> even_values(Notation notation, Interval within, double least_spacing) {
  if (notation == Notation::address) {
    return multiples(within, std::exp2(std::ceil(std::log2(std::max(1.0, least_spacing)))));
  }
  if (!is_time(notation) || least_spacing < 0.5 ||
      std::max(-within.low, within.high) > latest_time) {
    return multiples(within, decimal_spacing(least_spacing));
  }
  const auto spacing = std::ranges::lower_bound(clock_spacings, least_spacing);
  if (spacing == clock_spacings.end()) return first_days(within, least_spacing);
  return multiples(within, *spacing, *spacing > 2 * day ? first_monday : 0);
}

std::vector<RoundValue> ladder_values(Interval within, double centre, double knee,
                                      std::size_t level) {
  static const std::vector<std::vector<double>> rungs = {
      {1, 1.2, 1.4, 1.6, 1.8, 2, 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9},
      {1, 1.5, 2, 3, 4, 5, 7},
      {1, 2, 3, 5},
      {1, 2, 5},
      {1, 3},
      {1}};
  // After the last set of rungs, whole powers are skipped.
  constexpr std::array strides = {1, 1, 1, 1, 1, 1, 2, 3, 6, 10, 20, 50, 100, 200};
  static_assert(strides.size() == ladder_levels);

  std::vector<RoundValue> values;
  if (within.contains(centre)) values.push_back({centre, centre == 0 ? 1 : knee / 10});
  const double farthest = std::max(centre - within.low, within.high - centre);
  for (auto exponent = static_cast<int>(std::floor(std::log10(knee))) - 1;
       exponent <= std::log10(farthest); ++exponent) {
    if (exponent % strides[level] != 0) continue;
    const double power = std::pow(10, exponent);
    for (const double rung : rungs[std::min(level, rungs.size() - 1)]) {
      const double resolution = centre != 0 ? knee / 10 : power >= 1000 ? power : power / 10;
      // Far from the centre, the centre's last digits are dropped: 100, and not 109.
      const double start = std::round(centre / power) * power;
      for (const double value : {start - rung * power, start + rung * power}) {
        if (std::min(rung * power, std::abs(value - centre)) >= 0.7 * knee &&
            within.contains(value)) {
          values.push_back({value, resolution});
        }
      }
    }
  }
  std::ranges::sort(values, {}, &RoundValue::value);
  values.erase(std::ranges::unique(values, {}, &RoundValue::value).begin(), values.end());
  return values;
}

}  // namespace densketch::picture
