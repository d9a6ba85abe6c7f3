#pragma once

#include <cstdint>

#include "estimate/law.h"
#include "summary/summary.h"

namespace densketch {

/// Rows of a summary's pool, made ready for a mixture. Rounded values are spread over their step,
/// and atoms over their box, or the components would settle on single values. If few rows are
/// complete, the gaps are filled with draws from the marginals.
Rows rows_for_mixture(Rows rows, const Summary& summary, Bases bases, std::uint64_t seed);

}  // namespace densketch
