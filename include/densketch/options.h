#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "densketch/series_options.h"

namespace densketch {

inline constexpr std::size_t max_columns = 256;
inline constexpr std::size_t max_wavelet_columns = 4;
inline constexpr std::size_t max_memory = 8'000'000'000;

/// A closed interval. By default, the whole line.
struct Interval {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();

  double width() const { return high - low; }
  bool contains(double x) const { return low <= x && x <= high; }
  bool operator==(const Interval&) const = default;
};

/// What a column's numbers stand for. It changes how they are printed and parsed, and nothing else.
enum class Notation : std::uint8_t {
  number,
  /// Seconds since 1970, in UTC.
  timestamp,
  date,
  /// Seconds since midnight.
  time_of_day,
  /// An IP address.
  address,
};

/// What the user declares about a column. All of it is optional.
struct ColumnSpec {
  /// Empty where columns go by position.
  std::string name = {};
  /// The density is zero outside. Values outside are left out and counted.
  Interval bounds = {};
  /// The unit that values were rounded to; 0 for none. If unset, it is detected.
  std::optional<double> step = {};
  Notation notation = Notation::number;
};

enum class Method : std::uint8_t {
  /// `wavelet` for one or two columns. Above, whichever of the next three predicts best.
  automatic,
  wavelet,
  copula,
  /// A Gaussian mixture, with its components chosen by BIC.
  mixture,
  /// A raw wavelet series on a fixed box, for up to eight columns. It may dip below zero.
  series,
};

/// How old rows are forgotten. Set at most one of the two lengths.
struct Forgetting {
  /// A row's weight halves each time that it grows this much older.
  std::optional<double> half_life = {};
  /// Only rows younger than this count.
  std::optional<double> window = {};
  /// Whether age is measured by `Batch::times`, and not in rows.
  bool by_time = false;

  bool operator==(const Forgetting&) const = default;
};

struct Options {
  Method method = Method::automatic;
  /// The most bytes that the sketch's state may take.
  std::size_t memory = 64'000'000;
  /// 0 uses every core.
  int threads = 0;
  std::uint64_t seed = 0;
  SeriesOptions series = {};
  Forgetting forgetting = {};
};

/// "auto", "wavelet", "copula", "mixture" or "series", and back.
Method parse_method(std::string_view name);
std::string_view name_of(Method method);

/// A count of bytes such as "64MB", "1.5 GiB" or "500000".
std::size_t parse_memory(std::string_view text);

}  // namespace densketch
