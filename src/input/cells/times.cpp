#include "input/cells/times.h"

#include <algorithm>
#include <array>
#include <chrono>

namespace densketch::input {
namespace {

constexpr std::array<std::string_view, 12> month_names = {
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};

/// Takes the parts of a time from left to right. After any part fails, the whole has failed.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  /// Takes one character if it is among `letters`.
  bool accept(std::string_view letters) {
    if (rest_.empty() || std::ranges::count(letters, rest_.front()) == 0) return false;
    rest_.remove_prefix(1);
    return true;
  }

  /// Takes a word, in either case, if it comes next.
  bool accept_word(std::string_view word) {
    const auto lower = [](char letter) { return letter | 0x20; };
    if (!std::ranges::equal(rest_.substr(0, word.size()), word, {}, lower)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  /// Takes an English month, in full or in three letters. Gives 0 if none comes next.
  int month_name() {
    if (is_digit_at(0)) return 0;
    const auto* month = std::ranges::find_if(month_names, [&](std::string_view name) {
      return accept_word(name) || accept_word(name.substr(0, 3));
    });
    return month == month_names.end() ? 0 : static_cast<int>(month - month_names.begin()) + 1;
  }

  void expect(std::string_view letters) { failed_ |= !accept(letters); }

  std::size_t digits_ahead() const {
    std::size_t count = 0;
    while (is_digit_at(count)) ++count;
    return count;
  }

  int whole(std::size_t fewest_digits, std::size_t most_digits, int largest) {
    std::size_t digits = 0;
    int value = 0;
    for (; digits < most_digits && is_digit_at(digits); ++digits) {
      value = 10 * value + (rest_[digits] - '0');
    }
    rest_.remove_prefix(digits);
    failed_ |= digits < fewest_digits || value > largest;
    return value;
  }

  double fraction() {
    constexpr std::array<double, 10> powers = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    const std::size_t before = rest_.size();
    const int value = whole(1, 9, 999'999'999);
    return value / powers.at(before - rest_.size());
  }

  bool finished() const { return !failed_ && rest_.empty(); }

 private:
  bool is_digit_at(std::size_t i) const {
    return i < rest_.size() && rest_[i] >= '0' && rest_[i] <= '9';
  }

  std::string_view rest_;
  bool failed_ = false;
};

double scan_clock(Scanner& scanner) {
  int hour = scanner.whole(1, 2, 23);
  scanner.expect(":");
  const int minute = scanner.whole(2, 2, 59);
  double second = scanner.accept(":") ? scanner.whole(2, 2, 60) : 0;
  if (scanner.accept(".,")) second += scanner.fraction();
  scanner.accept(" ");
  if (const bool afternoon = scanner.accept("Pp"); afternoon || scanner.accept("Aa")) {
    scanner.expect("Mm");
    hour = hour % 12 + (afternoon ? 12 : 0);
  }
  return hour * 3600 + minute * 60 + second;
}

/// Seconds ahead of UTC.
int scan_zone(Scanner& scanner) {
  const bool behind = scanner.accept("-");
  if (!behind && !scanner.accept("+")) {
    if (!scanner.accept("Z") && !scanner.accept_word("utc")) scanner.accept_word("gmt");
    return 0;
  }
  const int hours = scanner.whole(2, 2, 23);
  scanner.accept(":");
  return (hours * 3600 + scanner.whole(0, 2, 59) * 60) * (behind ? -1 : 1);
}

std::optional<double> since_1970(int year, int month, int day, double seconds) {
  const auto date = std::chrono::year(year) / month / day;
  if (!date.ok()) return std::nullopt;
  const auto days = std::chrono::sys_days(date).time_since_epoch().count();
  return static_cast<double>(days) * seconds_a_day + seconds;
}

/// Three numbers in the order in which they are written.
struct Date {
  std::array<int, 3> parts = {};
  bool is_year_first = false;
  /// Known where the month has a name.
  Convention order = Convention::unknown;
};

Date scan_date(Scanner& scanner) {
  Date date{.is_year_first = scanner.digits_ahead() == 4};
  const auto month_or_day = [&](Convention order_if_named) {
    const int month = date.order == Convention::unknown ? scanner.month_name() : 0;
    if (month == 0) return scanner.whole(1, 2, 31);
    date.order = order_if_named;
    return month;
  };
  date.parts[0] =
      date.is_year_first ? scanner.whole(4, 4, 9999) : month_or_day(Convention::american);
  const bool is_spaced = scanner.accept(" ");
  if (!is_spaced) scanner.expect("-/.");
  date.parts[1] = month_or_day(Convention::european);
  if (is_spaced) scanner.accept(",");
  // Three numbers with spaces between them are no date.
  scanner.expect(!is_spaced ? "-/." : date.order != Convention::unknown ? " " : "");
  date.parts[2] = date.is_year_first ? scanner.whole(1, 2, 31) : scanner.whole(4, 4, 9999);
  return date;
}

Reading read_calendar(std::string_view text) {
  Scanner scanner(text);
  const auto [parts, year_first, order] = scan_date(scanner);
  const auto [first, second, third] = parts;
  // Web servers put a colon before the time.
  const Kind kind = scanner.accept("T :") ? Kind::timestamp : Kind::date;
  double seconds = 0;
  if (kind == Kind::timestamp) {
    seconds = scan_clock(scanner);
    seconds -= scan_zone(scanner);
  }
  if (!scanner.finished()) return {};

  const auto month_first = [&] { return since_1970(third, first, second, seconds); };
  const auto day_first = [&] { return since_1970(third, second, first, seconds); };
  const auto american = year_first                      ? since_1970(first, second, third, seconds)
                        : order == Convention::european ? day_first()
                                                        : month_first();
  const auto european = year_first || order != Convention::unknown ? american : day_first();
  return american || european ? Reading{kind, american, european} : Reading{};
}

}  // namespace

Reading read_time(std::string_view text) {
  if (text.substr(0, 3).find(':') == std::string_view::npos) return read_calendar(text);
  Scanner scanner(text);
  const double seconds = scan_clock(scanner);
  return scanner.finished() ? Reading::certain(Kind::time_of_day, seconds) : Reading{};
}

}  // namespace densketch::input
