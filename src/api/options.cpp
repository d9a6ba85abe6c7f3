#include "densketch/options.h"

#include <array>
#include <cctype>
#include <charconv>
#include <cmath>

#include "api/names.h"

namespace densketch {
namespace {

/// In the order of `Method`.
constexpr std::array<std::string_view, 5> method_names = {"auto", "wavelet", "copula", "mixture",
                                                          "series"};
/// In the order of `Threshold`.
constexpr std::array<std::string_view, 3> threshold_names = {"hard", "soft", "none"};

}  // namespace

Method parse_method(std::string_view name) {
  return static_cast<Method>(index_of("method", name, method_names));
}

std::string_view name_of(Method method) {
  return method_names.at(static_cast<std::size_t>(method));
}

Threshold parse_threshold(std::string_view name) {
  return static_cast<Threshold>(index_of("threshold", name, threshold_names));
}

std::string_view name_of(Threshold threshold) {
  return threshold_names.at(static_cast<std::size_t>(threshold));
}

std::size_t parse_memory(std::string_view text) {
  std::string compact;
  for (const char letter : text) {
    if (letter != ' ')
      compact += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  double amount = 0;
  const char* end = compact.data() + compact.size();
  std::string_view unit(std::from_chars(compact.data(), end, amount).ptr, end);
  if (unit.ends_with('b')) unit.remove_suffix(1);
  const std::size_t power = unit.empty() ? 0 : std::string_view("kmgt").find(unit[0]) + 1;
  if (power > 0) unit.remove_prefix(1);
  const bool binary = power > 0 && unit == "i";
  const double bytes = amount * std::pow(binary ? 1024 : 1000, power);
  if ((!unit.empty() && !binary) || !(bytes >= 1 && bytes < 1e18)) {
    throw Error("memory: cannot read \"" + std::string(text) + "\"; write it like 64MB or 1.5GiB");
  }
  return static_cast<std::size_t>(bytes);
}

}  // namespace densketch
