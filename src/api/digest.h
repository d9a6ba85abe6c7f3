#pragma once

#include "analysis/change/digest.h"
#include "densketch/sketch.h"

namespace densketch {

/// What a sketch knows, in the form that changes are found from. Throws if it has no rows.
change::Digest digest_of(const Sketch& sketch);

}  // namespace densketch
