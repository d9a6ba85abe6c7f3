#pragma once

#include <span>

#include "estimate/model.h"
#include "summary/summary.h"

namespace densketch {

Needs needs_of(Method method, std::size_t columns);

/// The summary must be settled, and every column must have a value. The marginals are fitted now,
/// and the law, from a copy of what it needs, when it is first used.
Model fit_model(const Summary& summary, const Tally& tally, std::span<const ColumnSpec> columns,
                const Options& options);

Model fit_model(const SeriesSummary& summary, const Tally& tally);

}  // namespace densketch
