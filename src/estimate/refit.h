#pragma once

#include <span>

#include "estimate/model.h"

// Where a marginal or a conditional has no closed form, it is sketched from draws. The answer is
// then as good as one from some 200,000 rows.

namespace densketch {

Model refitted_marginal(const Model& model, std::span<const std::size_t> columns);

/// The positive part of a model's density, over the columns that are not restricted. Rows are drawn
/// from a guess and weighted by the density, and their sketch is the next guess.
Model refitted(const Model& model, std::span<const Restriction> restrictions);

}  // namespace densketch
