#include "input/times.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>

namespace densketch::input {
namespace {

/// Takes the parts of a time from left to right. After any part fails, the whole has failed.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  /// Takes one character if it is among `letters`.
  bool accept(std::string_view letters) {
    if (rest_.empty() || letters.find(rest_.front()) == std::string_view::npos) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void expect(std::string_view letters) { failed_ |= !accept(letters); }

  std::size_t digits_ahead() const {
    std::size_t count = 0;
    while (count < rest_.size() && rest_[count] >= '0' && rest_[count] <= '9') ++count;
    return count;
  }

  int whole(std::size_t fewest_digits, std::size_t most_digits, int largest) {
    const std::size_t digits = std::min(digits_ahead(), most_digits);
    int value = 0;
    std::from_chars(rest_.begin(), rest_.begin() + digits, value);
    rest_.remove_prefix(digits);
    failed_ |= digits < fewest_digits || value > largest;
    return value;
  }

  double fraction() {
    const std::size_t digits = std::min<std::size_t>(digits_ahead(), 9);
    return whole(1, digits, 999'999'999) / std::pow(10.0, static_cast<double>(digits));
  }

  bool finished() const { return !failed_ && rest_.empty(); }

 private:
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
    scanner.accept("Z");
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

Reading read_calendar(std::string_view text) {
  Scanner scanner(text);
  const bool year_first = scanner.digits_ahead() == 4;
  const int first = year_first ? scanner.whole(4, 4, 9999) : scanner.whole(1, 2, 31);
  scanner.expect("-/.");
  const int second = scanner.whole(1, 2, 31);
  scanner.expect("-/.");
  const int third = year_first ? scanner.whole(1, 2, 31) : scanner.whole(4, 4, 9999);

  const Kind kind = scanner.accept("T ") ? Kind::timestamp : Kind::date;
  double seconds = 0;
  if (kind == Kind::timestamp) {
    seconds = scan_clock(scanner);
    seconds -= scan_zone(scanner);
  }
  if (!scanner.finished()) return {};

  const auto american = year_first ? since_1970(first, second, third, seconds)
                                   : since_1970(third, first, second, seconds);
  const auto european = year_first ? american : since_1970(third, second, first, seconds);
  return american || european ? Reading{kind, american, european} : Reading{};
}

}  // namespace

Reading read_time(std::string_view text) {
  Scanner scanner(text);
  const double seconds = scan_clock(scanner);
  return scanner.finished() ? Reading::certain(Kind::time_of_day, seconds) : read_calendar(text);
}

}  // namespace densketch::input
