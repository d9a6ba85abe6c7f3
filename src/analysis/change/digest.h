#pragma once

#include <functional>
#include <span>
#include <vector>

#include "analysis/change/counts.h"

namespace densketch::change {

/// A column's distribution among more rows than a sample has.
struct FineColumn {
  std::function<void(std::span<const double> x, std::span<double> out)> cdf;
  /// The independent rows that it is worth.
  double rows = 0;
};

/// What is known of a table or a sketch: one side of a comparison, or a stream's reference.
struct Digest {
  /// With keys in place of texts.
  Rows sample;
  /// The independent rows that each sampled one is worth.
  double worth = 1;
  /// Whether they were drawn from a fitted density, and so have its errors.
  bool is_drawn = false;
  /// One for each column, or none.
  std::vector<FineColumn> fine = {};
  /// How far a fine cdf may be out, beyond noise and a slight blur.
  double cdf_error = 0;
  /// The share by which the density that they were drawn from is known to miss its own rows.
  double misfit = 0;
};

/// Those of its sample, each row counted for what it is worth.
Counts count(const Layout& layout, const Digest& digest);

/// `spikes` has, for each column, the largest share by which a cell stands out from its neighbours.
Leeway leeway_between(const Digest& before, const Digest& after, std::span<const double> spikes);

/// Its counts, with the leeway that a stream's first windows need.
Counts reference_of(const Layout& layout, const Digest& digest);

/// How far two densities that were fitted to one law may differ in the share of a pair's box.
inline constexpr double model_share = 0.05;

}  // namespace densketch::change
