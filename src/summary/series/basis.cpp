#include "summary/series/basis.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/numbers.h"
#include "densketch/error.h"

namespace densketch {
namespace {

/// For 1 to 8 columns. A row costs support^columns additions, so wider tables get shorter wavelets.
/// The levels suit smooth densities from about 100,000 rows; finer ones let through more noise.
struct Default {
  const char* wavelet;
  std::size_t level;
};
constexpr std::array<Default, max_series_columns> defaults = {{{"sym4", 6},
                                                               {"sym4", 5},
                                                               {"sym4", 4},
                                                               {"db3", 4},
                                                               {"db2", 4},
                                                               {"db2", 3},
                                                               {"db2", 3},
                                                               {"db2", 2}}};

/// As a double, which no request overflows.
double size_of(std::string_view wavelet, std::size_t level, std::size_t columns) {
  const double extent = std::exp2(real(level)) + real(Wavelet::named(wavelet).support() - 1);
  return std::pow(extent, real(columns));
}

double bytes_of(double size) { return (size + Wavelet::long_run) * sizeof(double); }

}  // namespace

std::size_t Basis::size() const {
  return static_cast<std::size_t>(std::llround(size_of(wavelet_name, level, rank())));
}

double Basis::height() const { return std::exp2(real(level * rank()) / 2); }

bool Basis::is_valid() const {
  return level <= max_level && size_of(wavelet_name, level, rank()) <= max_size &&
         std::ranges::all_of(box, [&](const Interval& side) {
           return side.width() > 0 && std::isnormal(real(cells()) / side.width());
         });
}

Basis choose_basis(const SeriesOptions& options, std::span<const ColumnSpec> columns,
                   std::size_t memory) {
  const std::size_t rank = columns.size();
  if (options.level > Basis::max_level) {
    throw Error("the level must be from 0 to " + std::to_string(Basis::max_level));
  }
  const Default& usual = defaults.at(rank - 1);
  std::string wavelet = options.wavelet.value_or(usual.wavelet);
  std::size_t level = options.level.value_or(usual.level);
  const auto fits = [&] {
    const double size = size_of(wavelet, level, rank);
    return size <= Basis::max_size && bytes_of(size) <= real(memory);
  };
  // Resolution is given up first, but a single cell would say nothing.
  while (!fits() && !options.level && level > 1) --level;
  for (const char* shorter : {"db2", "db1"}) {
    if (!fits() && !options.wavelet) wavelet = shorter;
  }
  if (fits()) {
    Basis basis{wavelet, level};
    for (const ColumnSpec& column : columns) basis.box.push_back(column.bounds);
    return basis;
  }

  const double size = size_of(wavelet, level, rank);
  const std::string request = wavelet + " at level " + std::to_string(level) + " in " +
                              std::to_string(rank) + (rank == 1 ? " column" : " columns");
  const std::string remedy = "; choose a lower level or a shorter wavelet";
  if (size > Basis::max_size) throw Error(request + " has over 2^30 coefficients" + remedy);
  throw Error("memory: " + std::to_string(memory) + " bytes are too few; " + request + " needs " +
              std::to_string(std::llround(std::ceil(bytes_of(size) / 1000))) + "kB" + remedy);
}

}  // namespace densketch
