#include "summary/series/wavelet.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <numbers>
#include <string>

#include "base/numbers.h"
#include "densketch/error.h"
#include "summary/series/daubechies.h"

namespace densketch {
namespace {

std::vector<double> filter_named(std::string_view name) {
  if (name == "haar") return daubechies_filter(1);
  for (std::size_t moments = 1; moments <= Wavelet::max_moments; ++moments) {
    if (name == "db" + std::to_string(moments)) return daubechies_filter(moments);
    if (name == "sym" + std::to_string(moments) && moments > 1) return symlet_filter(moments);
  }
  const std::string most = std::to_string(Wavelet::max_moments);
  throw Error("no wavelet \"" + std::string(name) + "\"; the wavelets are haar, db1 to db" + most +
              " and sym2 to sym" + most);
}

}  // namespace

const Wavelet& Wavelet::named(std::string_view name) {
  static std::mutex lock;
  static std::map<std::string, Wavelet, std::less<>> made;
  const std::scoped_lock guard(lock);
  const auto found = made.find(name);
  return found != made.end() ? found->second : made.emplace(name, filter_named(name)).first->second;
}

Wavelet::Wavelet(std::vector<double> filter)
    : filter_(std::move(filter)),
      padded_support_(round_up(support(), support() < short_run ? short_run : long_run)),
      // A spare row lets the end of a cell be interpolated like any other point.
      table_((steps + 2) * padded_support_, 0.0) {
  const auto set = [&](std::size_t step, const std::vector<double>& values) {
    std::ranges::copy(values, &table_[step * padded_support_]);
  };
  // The ends of a cell are fixed points of refinement, which reaches them from any values that
  // sum to 1. The cascade algorithm then fills in the midpoints.
  constexpr int rounds = 128;
  for (const std::size_t end : {0, 1}) {
    std::vector<double> values(support(), 1 / real(support()));
    for (int round = 0; round < rounds; ++round) values = refined(values.data(), end);
    set(end * steps, values);
  }
  for (std::size_t gap = steps / 2; gap > 0; gap /= 2) {
    for (std::size_t step = gap; step < steps; step += 2 * gap) {
      set(step, refined(&table_[2 * step % steps * padded_support_], 2 * step / steps));
    }
  }
}

std::vector<double> Wavelet::refined(const double* values, std::size_t half) const {
  // phi(x) = sqrt(2) times the sum of filter[k] phi(2x - k). Translate t is phi(x + last - t).
  const std::size_t last = support() - 1;
  std::vector<double> result(support());
  for (std::size_t t = 0; t <= last; ++t) {
    const std::size_t doubled = 2 * (last - t) + half;
    for (std::size_t k = doubled - std::min(doubled, last); k <= std::min(doubled, last + 1); ++k) {
      result[t] += std::numbers::sqrt2 * filter_[k] * values[last - (doubled - k)];
    }
  }
  return result;
}

}  // namespace densketch
