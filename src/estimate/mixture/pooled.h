#pragma once

#include <cstdint>
#include <span>

#include "estimate/marginal.h"
#include "estimate/mixture/mixture.h"
#include "summary/summary.h"

namespace densketch {

/// The mixture of a sketch, fitted to its pool. Rounded values are spread over their step, or the
/// components would settle on single values. If few rows are complete, the gaps are filled with
/// draws from the marginals.
Mixture mixture_of(const Summary& summary, std::span<const Marginal> marginals, std::uint64_t seed);

}  // namespace densketch
