#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/buffer.h"

namespace densketch {

/// The translates of phi that hold a point, from left to right, between two rows of its table.
struct Translates {
  const double* below;
  const double* above;
  double share;

  double operator[](std::size_t t) const { return below[t] + share * (above[t] - below[t]); }
};

/// An orthonormal wavelet of compact support: its filter, and a table of its scaling function phi.
class Wavelet {
 public:
  static constexpr std::size_t max_moments = 10;
  /// The table is exact at this many steps a unit, and linear between them.
  static constexpr std::size_t steps = 4096;
  /// The table's rows are padded with zeros to whole vectors of one of these lengths.
  static constexpr std::size_t short_run = 4;
  static constexpr std::size_t long_run = 8;

  /// Made on first use, and kept. Throws if there is no such wavelet.
  static const Wavelet& named(std::string_view name);

  explicit Wavelet(std::vector<double> filter);

  std::span<const double> filter() const { return filter_; }
  /// phi is zero outside [0, support], so this many of its translates hold any point.
  std::size_t support() const { return filter_.size() - 1; }
  std::size_t padded_support() const { return padded_support_; }

  /// At `step / steps` of the way through a cell.
  Translates translates_at(double step) const {
    const auto whole = static_cast<std::int32_t>(step);
    const double* below = &table_[static_cast<std::size_t>(whole) * padded_support_];
    return {below, below + padded_support_, step - whole};
  }

 private:
  /// The translates at (x + half) / 2, from those at x.
  std::vector<double> refined(const double* values, std::size_t half) const;

  std::vector<double> filter_;
  std::size_t padded_support_;
  Buffer<double> table_;
};

}  // namespace densketch
