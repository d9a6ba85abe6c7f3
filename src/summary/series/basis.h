#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "densketch/options.h"
#include "densketch/series_options.h"
#include "summary/series/wavelet.h"

namespace densketch {

/// Every product of scaling functions at one level whose support meets a box. With the box mapped
/// onto the unit cube, they are phi(2^level x - k) for k from 1 - support to 2^level - 1 along each
/// column. Arrays hold an entry for each, the last column varying fastest.
struct Basis {
  static constexpr std::size_t max_level = 20;
  static constexpr double max_size = 1 << 30;

  std::string wavelet_name = {};
  std::size_t level = 0;
  std::vector<Interval> box = {};

  const Wavelet& wavelet() const { return Wavelet::named(wavelet_name); }
  std::size_t rank() const { return box.size(); }
  std::size_t cells() const { return std::size_t{1} << level; }
  /// The functions along one column, and in all.
  std::size_t extent() const { return cells() + wavelet().support() - 1; }
  std::size_t size() const;
  /// Kernels touch whole vectors, so their arrays run on past the last entry.
  std::size_t padded_size() const { return size() + Wavelet::long_run; }
  /// The factor 2^(level rank / 2) that makes the functions orthonormal on the unit cube.
  double height() const;

  bool is_valid() const;

  template <class Archive>
  void fields(Archive& archive) {
    std::size_t columns = rank();
    archive(wavelet_name, level, columns);
    archive.require(columns <= max_series_columns);
    if constexpr (Archive::reads) box.resize(columns);
    for (Interval& side : box) archive(side.low, side.high);
    archive.require(is_valid());
  }
};

/// The basis that the options ask for on the columns' bounds, which may be infinite. What they
/// leave unset is chosen to fit in `memory`; throws if nothing does.
Basis choose_basis(const SeriesOptions& options, std::span<const ColumnSpec> columns,
                   std::size_t memory);

}  // namespace densketch
