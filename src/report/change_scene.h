#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "densketch/compare.h"
#include "report/recent_rows.h"
#include "report/scene.h"

// The scenes of `diff` and `watch`. Only the columns of numbers that every side has values of are
// drawn, so a scene may have nothing in it but findings.

namespace densketch::report {

/// How many rows of each side a comparison should keep for its scene.
inline constexpr std::size_t rows_for_a_scene = 100'000;

/// `sketches` has the sides that are not tables.
Scene scene_of(const Comparison& comparison, const std::array<std::optional<Sketch>, 2>& sketches);

/// Fits a density to each side's rows, which have the schema's columns of numbers.
Scene scene_of(const Schema& schema, std::span<const Windows> sides,
               std::span<const Finding> findings);

}  // namespace densketch::report
