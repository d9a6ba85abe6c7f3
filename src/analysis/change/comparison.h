#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "analysis/change/vocabulary.h"
#include "densketch/compare.h"
#include "summary/rows.h"

namespace densketch::change {

/// A column's distribution among more rows than a sample has.
struct FineColumn {
  std::function<void(std::span<const double> x, std::span<double> out)> cdf;
  /// The independent rows that it is worth.
  double rows = 0;
};

/// One side of a comparison.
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

/// Fills in the verdict. The digests have the columns of `comparison.schema`.
void judge(const Digest& before, const Digest& after, const Vocabulary& vocabulary,
           const CompareOptions& options, Comparison& comparison);

}  // namespace densketch::change
