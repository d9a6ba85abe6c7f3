#pragma once

#include <cstddef>
#include <span>

// The loops over every cell. Arrays are aligned, and padded with zeros to whole vectors.

namespace densketch::change {

/// The signed root of the likelihood-ratio statistic, for a box that holds `a` of `n` new rows and
/// `b` of `m` old ones. It is about standard normal if nothing changed, even for rare boxes.
double deviate(double a, double b, double n, double m);

struct Totals {
  float after = 0;
  float before = 0;
  /// A change matters if it is this large as a share of the rows, and as a deviate.
  float least_share = 0;
  float least_deviate = 0;
};

/// Writes each box's `deviate`, and its change in share, or 0 if that is too small to matter.
/// `effects` may be `after`.
void contrast_boxes(const float* after, const float* before, std::size_t count, Totals totals,
                    float* deviates, float* effects);

/// Counts that fade to almost nothing are dropped before they become subnormal, which is slow.
void fade_and_add(float* cells, std::size_t count, float kept, const float* added);

/// Sums a level's boxes in twos, or in squares of four, to make the next with `side` a side.
void coarsen(const float* fine, std::size_t rank, std::size_t side, float* coarse);

/// Takes shares to normal quantiles, roughly, and to at most 3 in size.
void normal_scores(float* shares, std::size_t count);

/// Of 1, of a value and of its square, over some rows.
struct Sums {
  double rows = 0;
  double values = 0;
  double squares = 0;
};

/// The value in cell (i, j) of a grid is `first[i] * second[j]`.
Sums sums_of_products(const float* cells, std::span<const float> first,
                      std::span<const float> second);

}  // namespace densketch::change
