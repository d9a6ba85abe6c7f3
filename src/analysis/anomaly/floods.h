#pragma once

#include "summary/rows.h"

namespace densketch::anomaly {

/// Lowers the weight of floods: crowds of nearly equal rows, far from the middle. They are so dense
/// that they would pass for the likeliest rows of all. The rows are standardised and complete.
void damp_floods(Rows& rows);

}  // namespace densketch::anomaly
