#include "summary/profile.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/numbers.h"

namespace densketch {
namespace {

/// More bins see smaller clusters; more values a bin see them with less noise.
constexpr std::size_t most_bins = 256;
constexpr std::size_t least_bin_values = 16;
/// A run of this many gaps, this many times narrower than its bin, is a cluster and not luck.
constexpr std::size_t tight_run = 5;
constexpr double tightness = 2000;
/// A focus reaches to where the density has fallen by this factor.
constexpr double focus_falloff = 4;
/// A region within this many of its own scales of a focus needs no other.
constexpr double focus_reach = 2;

/// The ranks of evenly spaced bin edges, both ends included.
std::vector<std::size_t> even_ranks(std::size_t count) {
  // Even a handful of values can show that most lie at one end.
  const std::size_t least_bins = std::clamp<std::size_t>(count / 3, 1, 4);
  const std::size_t bins = std::clamp(count / least_bin_values, least_bins, most_bins);
  std::vector<std::size_t> ranks(bins + 1);
  for (std::size_t i = 0; i <= bins; ++i) ranks[i] = i * (count - 1) / bins;
  return ranks;
}

/// Adds edges round the clusters that are too small to fill a bin.
std::vector<std::size_t> with_tight_runs(std::span<const std::size_t> even,
                                         std::span<const double> values) {
  std::vector<std::size_t> ranks{0};
  for (std::size_t bin = 0; bin + 1 < even.size(); ++bin) {
    const double tight = (values[even[bin + 1]] - values[even[bin]]) / tightness;
    for (std::size_t i = even[bin]; i + tight_run <= even[bin + 1]; ++i) {
      if (values[i + tight_run] - values[i] >= tight) continue;
      std::size_t last = i + tight_run;
      while (last < even[bin + 1] && values[last + 1] - values[i] < tight) ++last;

      if (ranks.back() != i) ranks.push_back(i);
      ranks.push_back(last);
      i = last - 1;
    }
    if (ranks.back() != even[bin + 1]) ranks.push_back(even[bin + 1]);
  }
  return ranks;
}

}  // namespace

Profile::Profile(std::vector<double> sorted) {
  const auto same = [](double a, double b) { return b - a <= 1e-15 * std::abs(a) + 1e-290; };
  sorted.erase(std::unique(sorted.begin(), sorted.end(), same), sorted.end());
  if (sorted.size() < 2) return;
  const std::vector<std::size_t> ranks = with_tight_runs(even_ranks(sorted.size()), sorted);
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    edges_.push_back(sorted[ranks[i]]);
    if (i > 0) shares_.push_back(real(ranks[i] - ranks[i - 1]) / real(sorted.size() - 1));
  }
}

double Profile::crowding(const Warp& warp, double length) const {
  if (shares_.empty()) return 1;
  // A mean of fourth powers heeds a narrow peak, and is steadier than the maximum.
  double sum = 0;
  double previous = warp(edges_[0]);
  for (std::size_t bin = 0; bin < shares_.size(); ++bin) {
    const double next = warp(edges_[bin + 1]);
    const double ratio = std::min(shares_[bin] * length / (next - previous), 1e30);
    sum += shares_[bin] * (ratio * ratio) * (ratio * ratio);
    previous = next;
  }
  return std::sqrt(std::sqrt(sum));
}

std::vector<Focus> Profile::foci() const {
  std::vector<std::size_t> bins(shares_.size());
  std::iota(bins.begin(), bins.end(), 0);
  std::ranges::sort(bins, {}, [&](std::size_t bin) { return std::pair(-density(bin), bin); });
  std::vector<bool> claimed(bins.size());
  std::vector<Focus> foci;
  for (const std::size_t peak : bins) {
    if (claimed[peak] || foci.size() == Warp::max_foci) continue;
    const double least = density(peak) / focus_falloff;
    std::size_t first = peak;
    std::size_t end = peak + 1;
    while (first > 0 && density(first - 1) >= least) --first;
    while (end < bins.size() && density(end) >= least) ++end;
    for (std::size_t bin = first; bin < end; ++bin) claimed[bin] = true;

    const Focus focus{.centre = (edges_[(first + end) / 2] + edges_[(first + end + 1) / 2]) / 2,
                      .scale = (edges_[end] - edges_[first]) / 2};
    const auto serves = [&](const Focus& other) {
      return std::hypot(focus.centre - other.centre, other.scale) <= focus_reach * focus.scale;
    };
    if (std::ranges::none_of(foci, serves)) foci.push_back(focus);
  }
  return foci;
}

double effective_width(std::span<const double> sorted) {
  const std::vector<std::size_t> ranks = even_ranks(sorted.size());
  const double bins = real(ranks.size() - 1);
  // Ties would make the entropy minus infinity.
  const double narrowest = 1e-9 * (sorted[ranks[ranks.size() - 2]] - sorted[ranks[1]]);
  double entropy = 0;
  for (std::size_t i = 1; i < ranks.size(); ++i) {
    entropy += std::log(bins * std::max(sorted[ranks[i]] - sorted[ranks[i - 1]], narrowest)) / bins;
  }
  return std::exp(entropy);
}

}  // namespace densketch
