#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace densketch {

inline constexpr std::size_t max_series_columns = 8;

/// What the universal threshold does to a wavelet coefficient. Both `hard` and `soft` set those
/// below it to zero, and `soft` also moves the others towards zero by as much.
enum class Threshold : std::uint8_t { hard, soft, none };

/// For `Method::series`. What is left unset is chosen to suit the columns and the memory budget.
struct SeriesOptions {
  /// "db1" to "db10", "sym2" to "sym10", or "haar".
  std::optional<std::string> wavelet = {};
  /// The box is cut into 2^level cells along each column.
  std::optional<std::size_t> level = {};
  /// `hard` if unset.
  std::optional<Threshold> threshold = {};

  bool operator==(const SeriesOptions&) const = default;
};

/// "hard", "soft" or "none", and back.
Threshold parse_threshold(std::string_view name);
std::string_view name_of(Threshold threshold);

}  // namespace densketch
