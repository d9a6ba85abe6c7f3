#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace densketch::anomaly {

/// What is ordinary in one column by itself. A value x is compressed, so that a heavy tail does not
/// drown the bulk, and then standardised and gently clipped:
///
///     t = asinh((x - centre) * per_scale)
///     s = (t - mean) / deviation
///     z = s / sqrt(1 + (s / reach)^2)
struct ColumnModel {
  static constexpr float reach = 8;
  /// Past this many deviations, the clipping has hidden how far out a value is.
  static constexpr float fence = 8.5;
  static constexpr std::size_t cells = 64;
  static constexpr float rarity_unit = 1.0F / 4096;

  ColumnModel() = default;
  /// NaN is a gap. With no value at all, every value is ordinary.
  ColumnModel(std::span<const double> values, std::span<const double> weights);

  /// z for each value.
  std::vector<double> standardised(std::span<const double> values) const;

  template <class Archive>
  void fields(Archive& archive) {
    archive(is_sparse, centre, per_scale, mean, deviation, rarities);
    archive.require(deviation > 0 && rarities.size() == cells);
  }

  /// Whether the middle half of the values are equal.
  bool is_sparse = false;
  double centre = 0;
  double per_scale = 0;
  float mean = 0;
  float deviation = 1;
  /// How far the log of a blurred density of z is below its peak, from -reach to reach. A cell has
  /// that at its start in the high 16 bits and that at its end in the low, since gathers are slow.
  std::vector<std::int32_t> rarities = std::vector<std::int32_t>(cells);
};

}  // namespace densketch::anomaly
