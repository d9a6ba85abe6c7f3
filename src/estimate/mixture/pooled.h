#pragma once

#include <cstdint>
#include <span>

#include "estimate/marginal.h"
#include "summary/summary.h"

namespace densketch {

/// A sketch's pool, made ready for a mixture. Rounded values are spread over their step, or the
/// components would settle on single values. If few rows are complete, the gaps are filled with
/// draws from the marginals.
Rows rows_for_mixture(const Summary& summary, std::span<const Marginal> marginals,
                      std::uint64_t seed);

}  // namespace densketch
