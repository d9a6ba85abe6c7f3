#pragma once

#include <cstdint>
#include <span>

#include "analysis/points.h"
#include "base/buffer.h"

namespace densketch {

/// Splits a block of rows into two halves that are as alike as it can make them: it lowers the
/// maximum mean discrepancy between them under the kernel
///
///     K(a, b) = - sqrt(|a - b|^2 + [labels differ])                     overall shape
///               + 8 (1 + |a - b|^2 / 8)^-4                            the bulk, whatever the tails
///               + 4 (a.b)^2 / ((1 + |a|^2) (1 + |b|^2))                 second moments, bounded
///               + [labels agree] (|a|_1 + |b|_1 - |a - b|_1) / sqrt(d)  each column, in each class
///
/// An object is scratch space, to be reused for many blocks.
struct Halver {
  /// Returns +1 or -1 for each of an even number of rows, as many of each.
  std::span<const float> signs_for(const Points& points, std::span<const std::uint32_t> rows);

  std::size_t count = 0;
  /// The count rounded up to whole vectors: the length of each line below.
  std::size_t pitch = 0;
  /// A line for each column, then lines of labels, of |a|^2 and of |a|_1.
  Buffer<float> lines;
  Buffer<float> kernel;
  Buffer<float> signs;
  /// The kernel times the signs.
  Buffer<float> imbalance;
  /// Two lines of K(b, b), infinite but for the rows of sign -1, and of sign +1.
  Buffer<float> partners;
};

}  // namespace densketch
