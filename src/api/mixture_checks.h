#pragma once

#include <cstddef>

#include "densketch/batch.h"
#include "densketch/mixture_options.h"

namespace densketch {

/// Throws unless a mixture of this many columns can be fitted with the options.
void check_options(const MixtureOptions& options, std::size_t columns);

/// Throws unless the rows have this many columns, finite values and valid weights. Returns the
/// total weight.
double checked_weight(const Batch& rows, std::size_t columns);

}  // namespace densketch
