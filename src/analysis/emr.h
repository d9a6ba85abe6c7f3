#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "summary/rows.h"

namespace densketch {

struct EmrSample {
  std::vector<std::size_t> rows;
  /// The two principal components of each of `rows`.
  std::vector<std::array<double, 2>> components;
};

/// EM-based rejection sampling (Kerdprasop, Kerdprasop and Sattayatham, "A Monte Carlo Method to
/// Data Stream Analysis"). A mixture E is fitted to the first two principal components, and E' is
/// the same fit stopped early. Rows are scanned in order, and each is accepted with probability
/// E / (sqrt(d) E'), until there are `count`; those rejected are scanned again if need be.
///
/// `pool` has no missing values, is in random order, and has at least `count` rows. `mixtures` is
/// the number of components, or 0 to choose it by BIC. The rows come in the order of acceptance.
EmrSample emr_sample(const Rows& pool, std::size_t count, std::size_t mixtures, std::uint64_t seed);

}  // namespace densketch
