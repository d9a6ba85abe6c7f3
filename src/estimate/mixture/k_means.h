#pragma once

#include <cstddef>
#include <vector>

#include "base/random.h"
#include "estimate/mixture/gaussians.h"
#include "estimate/mixture/standard_rows.h"

namespace densketch {

using Centres = std::vector<std::vector<double>>;

/// `count` centres, in standard units. They repeat if there are too few distinct rows.
Centres choose_centres(const StandardRows& points, std::size_t count, Seeding seeding,
                       Random random);

/// The weight, mean and covariance of the rows that are nearest to each centre.
std::vector<Gaussian> clusters_round(const StandardRows& points, const Centres& centres,
                                     const MixtureOptions& options);

}  // namespace densketch
