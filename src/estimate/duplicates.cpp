#include "estimate/duplicates.h"

#include <algorithm>

#include "base/numbers.h"

namespace densketch {
namespace {

/// It takes this many repeated values, or an eighth of all, to show a habit and not a few heaps.
constexpr double least_repeated = 32;
/// A value that appears more often than this will recur in new rows too, and deserves its spike.
constexpr double most_copies = 16;

}  // namespace

std::optional<double> copies_per_row(std::span<const double> sorted, std::uint64_t present,
                                     const Ties& ties) {
  if (ties.step > 0) return {};
  const std::vector<Repeat> repeats = repeats_in(sorted);
  double rows = 0;
  double repeated = 0;
  double ordered_pairs = 0;
  for (const Repeat& repeat : repeats) {
    if (repeat.count > 1 && ties.is_atom(repeat.value)) continue;
    rows += repeat.count;
    repeated += repeat.count > 1 ? 1 : 0;
    ordered_pairs += repeat.count * (repeat.count - 1);
  }
  if (rows == 0 || find_step(repeats) > 0) return {};
  if (repeated < std::clamp(real(repeats.size()) / 8, 4.0, least_repeated)) return 1;
  // A pair of copies is in the sample with the square of a row's chance.
  const double copies = 1 + ordered_pairs / rows * real(present) / real(sorted.size());
  return copies <= most_copies ? copies : 1;
}

}  // namespace densketch
