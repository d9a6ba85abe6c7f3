#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "summary/axis.h"
#include "summary/ties.h"

namespace densketch {

/// How one column is laid along one dimension of a grid. The entries along it are the axis's
/// nodes, then one slot for each atom.
struct Dimension {
  std::size_t column = 0;
  Interval usable = {};
  Ties ties = {};
  /// Multiples of the earlier dimensions' values to subtract; empty for none. The axis measures
  /// what is left, so that correlated columns fill the grid and not just its diagonal.
  std::vector<double> shear = {};
  Axis axis = {};

  std::size_t extent() const { return axis.nodes + ties.atoms.size(); }
  /// What the shear subtracts, given the values of the earlier dimensions.
  double shift(std::span<const double> earlier) const;
  bool operator==(const Dimension&) const = default;

  template <class Archive>
  void fields(Archive& archive) {
    archive(column, usable.low, usable.high, ties, shear, axis);
  }
};

/// Maps rows onto a lattice of one to four dimensions, the last varying fastest.
struct Frame {
  static constexpr std::size_t max_entries = std::size_t{1} << 23;

  std::vector<Dimension> dimensions = {};

  std::size_t rank() const { return dimensions.size(); }
  std::vector<std::size_t> shape() const;
  std::size_t size() const;
  /// The distance between neighbours along a dimension, in entries.
  std::size_t stride(std::size_t dimension) const;
  /// The distance to the entry one further along every dimension. Arrays are padded by multiples of
  /// it, so that kernels may touch neighbours, with weight zero, at the last entry too.
  std::size_t diagonal() const;
  bool is_valid() const;
  bool operator==(const Frame&) const = default;

  template <class Archive>
  void fields(Archive& archive) {
    archive(dimensions);
    archive.require(is_valid());
  }
};

/// Writes `values` less the shear's multiples of the `earlier` columns. `out` may be `values`.
void subtract_shear(std::span<const double> shear, const double* const* earlier,
                    const double* values, std::size_t count, double* out);

/// The offset of a row within its rounding step, in [-1/2, 1/2). Successive rows cover the step
/// evenly, which adds less noise than random offsets would.
struct Dither {
  Dither(std::size_t column, std::uint64_t first_row);

  double operator()(std::size_t row) const;

  double start;
  double advance;
};

}  // namespace densketch
