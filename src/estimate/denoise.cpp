#include "estimate/denoise.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "base/numbers.h"
#include "estimate/shrinkage.h"
#include "estimate/wavelet.h"

namespace densketch {
namespace {

/// Binomial windows over which the local mass, and the local energy, are averaged.
constexpr std::array<float, 5> mass_window = {1 / 16.F, 4 / 16.F, 6 / 16.F, 4 / 16.F, 1 / 16.F};
constexpr std::array<float, 9> energy_window = {1 / 256.F,  8 / 256.F,  28 / 256.F,
                                                56 / 256.F, 70 / 256.F, 56 / 256.F,
                                                28 / 256.F, 8 / 256.F,  1 / 256.F};

/// The threshold is `base + slope * log2(places where noise could pass it)`. The slope falls with
/// the rank, because the energy is then averaged over more coefficients.
constexpr double threshold_base = 1.5;
constexpr std::array<double, 4> threshold_slopes = {0.65, 0.3, 0.12, 0.07};
/// Rows assumed in every window when judging noise. With far fewer, lone rows become spikes.
constexpr double prior_rows = 0.25;
/// Rows assumed in a window of 9 * 2^level cells a side, for the floor.
constexpr double floor_rows = 0.75;
/// The floor's share of the local mass. The whole would exceed a steep tail on a coarse lattice.
constexpr float floor_share = 0.5F;

/// Once the taps are this far apart, every other entry is enough; and sooner if the lattice's
/// finest level was all noise. At half of these, aliasing shows in the error of a smooth density.
constexpr std::size_t halving_spacing = 16;
constexpr std::size_t halving_spacing_if_quiet = 8;

Filter centred(std::span<const float> taps, std::size_t step) {
  return {taps, -static_cast<std::ptrdiff_t>(step * (taps.size() / 2)),
          static_cast<std::ptrdiff_t>(step)};
}

/// Arrays of one size from one allocation, reused as they are released.
class Scratch {
 public:
  Scratch(std::size_t size, std::size_t arrays) {
    // An odd number of cache lines apart, so that the same index of two arrays shares no cache set.
    const std::size_t pitch = round_up(size, 1024) + 80;
    memory_.resize(pitch * arrays);
    while (arrays-- > 0) free_.push_back(&memory_[arrays * pitch]);
  }

  float* take() {
    float* array = free_.back();
    free_.pop_back();
    return array;
  }
  void release(float* array) { free_.push_back(array); }

 private:
  Buffer<float> memory_;
  std::vector<float*> free_;
};

/// Takes the levels from `first_level` on, on a lattice that has been halved so many times.
class Denoiser {
 public:
  Denoiser(std::size_t levels, const Field& signal, std::size_t first_level = 0,
           std::size_t halvings = 0, std::size_t quiet_levels = 0)
      : signal_(signal),
        levels_(levels),
        first_level_(first_level),
        halvings_(halvings),
        quiet_levels_(quiet_levels),
        scratch_(signal.size(), levels - first_level + 2 * signal.rank() + 6) {}

  /// In place of the floor, it gives the sum of each level's squared precision.
  Denoised run(const Field& local_mass) {
    Denoised result{Field(signal_.shape), Field(signal_.shape)};
    generate(result.floor.values, [](std::size_t) { return 0.0F; });
    float* mass = copy_of(local_mass.values.data());
    float* coarse = copy_of(signal_.values.data());
    std::vector<float*> details;
    precision_ = scratch_.take();
    for (level_ = first_level_; level_ < levels_ && !may_halve(); ++level_) {
      for (std::size_t j = 0; j < rank(); ++j) replace(mass, window(mass_window, j));
      const double floor_mass = floor_rows / volume(9 * scale());
      add_squared_precision(view(mass), floor_share, static_cast<float>(floor_mass),
                            result.floor.values.data());
      set_noise(mass);
      details.push_back(kept_detail(coarse, 0, 1, true));
      if (details.back() == nullptr && quiet_levels_ == level_) ++quiet_levels_;
      scratch_.release(std::exchange(coarse, next_coarse_));
    }
    if (level_ < levels_) run_halved(coarse, mass, result.floor.values);
    while (level_-- > first_level_) {
      float*& sum = details[level_ - first_level_];
      for (std::size_t j = 0; j + 1 < rank(); ++j) replace(coarse, synthesis(smooth_filter, j));
      accumulate(sum, synthesis(smooth_filter, rank() - 1), coarse);
      coarse = sum;
    }
    copy(coarse, result.mean.values);
    return result;
  }

 private:
  std::size_t rank() const { return signal_.rank(); }
  /// From one tap to the next: in entries of this lattice, and in cells of the counts'.
  std::size_t spacing() const { return std::size_t{1} << (level_ - halvings_); }
  double scale() const { return real(std::size_t{1} << level_); }
  double volume(double side) const { return std::pow(side, real(rank())); }
  std::span<float> view(float* array) const { return {array, signal_.size()}; }

  Filter window(std::span<const float> taps, std::size_t dimension) const {
    return centred(taps, spacing() * signal_.stride(dimension));
  }
  Filter analysis(const WaveletFilter& filter, std::size_t dimension) const {
    return filter.at(level_ - halvings_, signal_.stride(dimension));
  }
  Filter synthesis(const WaveletFilter& filter, std::size_t dimension) const {
    return analysis(filter, dimension).adjoint();
  }

  bool may_halve() const {
    const std::size_t least =
        quiet_levels_ > halvings_ ? halving_spacing_if_quiet : halving_spacing;
    const auto is_even = [](std::size_t extent) { return extent % 2 == 0; };
    return spacing() >= least && std::ranges::all_of(signal_.shape, is_even);
  }

  /// Takes the remaining levels on every other entry. The finer levels' own filters will fill in
  /// the rest of `coarse`.
  void run_halved(float* coarse, float*& mass, std::span<float> precisions) {
    const Field half = halved(coarse, signal_.shape);
    const Denoised rest = Denoiser(levels_, half, level_, halvings_ + 1, quiet_levels_)
                              .run(halved(mass, signal_.shape));
    spread(rest.mean, view(coarse));
    spread(rest.floor, view(mass));
    for (std::size_t j = 0; j < rank(); ++j) replace(mass, centred(mass_window, signal_.stride(j)));
    generate(precisions,
             [own = precisions.data(), mass](std::size_t i) { return own[i] + mass[i]; });
  }

  float* copy_of(const float* values) {
    float* array = scratch_.take();
    copy(values, view(array));
    return array;
  }
  float* filtered(float* in, const Filter& filter) {
    float* out = scratch_.take();
    apply(filter, view(in), out);
    return out;
  }
  void replace(float*& array, const Filter& filter) {
    scratch_.release(std::exchange(array, filtered(array, filter)));
  }
  /// Adds a filtered array, which is then released, to a sum that may still be null.
  void accumulate(float*& sum, const Filter& filter, float* in) {
    if (sum == nullptr) {
      sum = filtered(in, filter);
    } else {
      apply_and_add(filter, view(in), sum);
    }
    scratch_.release(in);
  }

  void set_noise(float* mass) {
    const double cells = volume(2 * scale());
    const Totals moments = totals_of(view(mass));
    const double places = moments.squares > 0 ? moments.sum * moments.sum /
                                                    (volume(2 * real(spacing())) * moments.squares)
                                              : 0;
    threshold_ =
        static_cast<float>(threshold_base + threshold_slopes[rank() - 1] * std::log2(1 + places));
    noise_precision(view(mass), static_cast<float>(prior_rows / cells), precision_);
  }

  /// Splits `in` into bands along this and the later dimensions, shrinks them, and returns the sum
  /// of what survives, transformed back; null if nothing does. Going depth first lets bands share
  /// their filtering. The band that is smooth along every dimension goes to `next_coarse_`.
  float* kept_detail(float* in, std::size_t dimension, double noise, bool smooth_so_far) {
    float* sum = nullptr;
    for (const WaveletFilter* filter : {&smooth_filter, &detail_filter}) {
      float* band = filtered(in, analysis(*filter, dimension));
      const double band_noise = noise * filter->noise(level_) / (2 * scale());
      const bool smooth = smooth_so_far && filter == &smooth_filter;
      if (dimension + 1 < rank()) {
        scratch_.release(std::exchange(band, kept_detail(band, dimension + 1, band_noise, smooth)));
      } else if (smooth) {
        next_coarse_ = std::exchange(band, nullptr);
      } else if (!shrink_band(band, band_noise)) {
        scratch_.release(std::exchange(band, nullptr));
      }
      if (band != nullptr) accumulate(sum, synthesis(*filter, dimension), band);
    }
    return sum;
  }

  /// Returns whether any coefficient survives. Most fine bands are all noise, and since averaging
  /// cannot raise the greatest energy, that often shows before the last dimension.
  bool shrink_band(float* band, double noise) {
    float* energy = scratch_.take();
    signal_energy(view(band), precision_, static_cast<float>(1 / noise), energy);
    bool survives = true;
    for (std::size_t j = rank(); survives && j-- > 0;) {
      replace(energy, window(energy_window, j));
      survives = exceeds(view(energy), threshold_);
    }
    if (survives) shrink(view(band), energy, threshold_);
    scratch_.release(energy);
    return survives;
  }

  const Field& signal_;
  std::size_t levels_;
  std::size_t first_level_;
  std::size_t halvings_;
  /// How many of the finest levels were all noise.
  std::size_t quiet_levels_;
  Scratch scratch_;
  std::size_t level_ = 0;
  float threshold_ = 0;
  float* precision_ = nullptr;
  float* next_coarse_ = nullptr;
};

}  // namespace

Denoised denoise(const Field& counts, std::size_t levels) {
  // A line is lengthened, so that it can be halved at every level.
  std::optional<Field> line;
  if (counts.rank() == 1) {
    line.emplace(
        std::vector{round_up(counts.size(), std::size_t{1} << (std::max(levels, 4UL) - 4))});
    std::fill(std::ranges::copy(counts.values, line->values.begin()).out, line->values.end(), 0.0F);
  }
  const Field& signal = line ? *line : counts;
  Denoised result = Denoiser(levels, signal).run(signal);
  inverse_root(result.floor.values);
  for (Field* field : {&result.mean, &result.floor}) {
    field->shape = counts.shape;
    field->values.resize(counts.size());
  }
  return result;
}

}  // namespace densketch
