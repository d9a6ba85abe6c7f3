#include "summary/frame.h"

#include <array>
#include <cmath>
#include <numeric>

namespace densketch {

double Dimension::shift(std::span<const double> earlier) const {
  return std::inner_product(shear.begin(), shear.end(), earlier.begin(), 0.0);
}

std::vector<std::size_t> Frame::shape() const {
  std::vector<std::size_t> extents(rank());
  for (std::size_t j = 0; j < rank(); ++j) extents[j] = dimensions[j].extent();
  return extents;
}

std::size_t Frame::size() const { return dimensions[0].extent() * stride(0); }

std::size_t Frame::stride(std::size_t dimension) const {
  std::size_t entries = 1;
  for (std::size_t j = dimension + 1; j < rank(); ++j) entries *= dimensions[j].extent();
  return entries;
}

std::size_t Frame::diagonal() const {
  std::size_t entries = 0;
  for (std::size_t j = 0; j < rank(); ++j) entries += stride(j);
  return entries;
}

bool Frame::is_valid() const {
  for (std::size_t j = 0; j < rank(); ++j) {
    if (!dimensions[j].shear.empty() && dimensions[j].shear.size() != j) return false;
  }
  return rank() >= 1 && rank() <= max_wavelet_columns && size() <= max_entries;
}

void subtract_shear(std::span<const double> shear, const double* const* earlier,
                    const double* values, std::size_t count, double* out) {
  for (std::size_t k = 0; k < shear.size(); ++k, values = out) {
    const double multiple = shear[k];
    const double* source = earlier[k];
    for (std::size_t i = 0; i < count; ++i) out[i] = values[i] - multiple * source[i];
  }
}

Dither::Dither(std::size_t column, std::uint64_t first_row) {
  // The fractions of the golden ratio and of the roots of 2, 3 and 7, times 2^64. No two are in a
  // simple ratio, so the columns of a joint grid do not move together.
  constexpr std::array<std::uint64_t, max_wavelet_columns> fractions = {
      0x9e3779b97f4a7c15, 0x6a09e667f3bcc909, 0xbb67ae8584caa73b, 0xa54ff53a5f1d36f1};
  const std::uint64_t fraction = fractions[column % fractions.size()];
  start = 0.5 + static_cast<double>(fraction * first_row) * 0x1p-64;
  advance = static_cast<double>(fraction) * 0x1p-64;
}

double Dither::operator()(std::size_t row) const {
  const double turns = start + real(row) * advance;
  return turns - std::floor(turns) - 0.5;
}

}  // namespace densketch
