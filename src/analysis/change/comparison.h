#pragma once

#include "analysis/change/digest.h"
#include "analysis/change/vocabulary.h"
#include "densketch/comparison.h"

namespace densketch::change {

/// Fills in the verdict. The digests have the columns of `comparison.schema`.
void judge(const Digest& before, const Digest& after, const Vocabulary& vocabulary,
           const CompareOptions& options, Comparison& comparison);

}  // namespace densketch::change
