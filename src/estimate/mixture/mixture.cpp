#include "estimate/mixture/mixture.h"

#include <algorithm>

#include "base/numbers.h"
#include "base/threads.h"
#include "estimate/mixture/kernels.h"
#include "summary/block.h"

namespace densketch {
namespace {

/// The fewest rows that are worth a thread of their own.
constexpr std::size_t row_grain = 16 * chunk_rows;
/// The fewest rows whose mean may be shown.
constexpr double least_shown_rows = 4.5;

}  // namespace

Mixture::Mixture(std::vector<Unit> units, Gaussians gaussians)
    : units_(std::move(units)), gaussians_(std::move(gaussians)) {}

void Mixture::evaluate(const Batch& rows,
                       const std::function<void(const Posterior&)>& visit) const {
  const double volume = log_volume(units_);
  for_ranges(rows.rows, row_grain, [&](std::size_t begin, std::size_t end) {
    Buffer<double> chunk((width() + 1) * chunk_rows, 1.0);
    Buffer<double> shares(size() * chunk_rows);
    Buffer<double> logs(chunk_rows);
    for (std::size_t first = begin; first < end; first += chunk_rows) {
      const std::size_t count = std::min(chunk_rows, end - first);
      for (std::size_t j = 0; j < width(); ++j) {
        const std::span column(&chunk[j * chunk_rows], count);
        convert(rows.columns[j], first, count, column.data());
        for (const Unit unit = units_[j]; double& value : column) value = unit.standard(value);
      }
      expect(gaussians_, chunk.data(), count, shares.data(), logs.data());
      for (std::size_t i = 0; i < count; ++i) logs[i] -= volume;
      visit({first, {logs.data(), count}, shares.data()});
    }
  });
}

Mixture Mixture::anonymous(std::size_t rows) const {
  std::vector<Gaussian> kept = gaussians_.components();
  const double heaviest = std::ranges::max(kept, {}, &Gaussian::weight).weight;
  const double least = std::min(heaviest, least_shown_rows / real(rows));
  double total = 0;
  std::erase_if(kept, [&](const Gaussian& component) { return component.weight < least; });
  for (const Gaussian& component : kept) total += component.weight;
  for (Gaussian& component : kept) component.weight /= total;
  return {units_, Gaussians(std::move(kept))};
}

void Mixture::log_density(const Batch& rows, double* out) const {
  evaluate(rows, [&](const Posterior& part) {
    std::ranges::copy(part.log_densities, out + part.first_row);
  });
}

BlockArray<std::uint32_t> Mixture::draw(const double* leads, Chances& chances,
                                        DrawnBlock block) const {
  BlockArray<std::uint32_t> labels;
  gaussians_.draw(leads, chances, block, labels);
  for (std::size_t j = 0; j < width(); ++j) {
    for (const Unit unit = units_[j]; double& value : std::span(block[j].data(), chances.count())) {
      value = unit.original(value);
    }
  }
  return labels;
}

void Mixture::sample(std::uint64_t seed, double* rows, std::span<std::int64_t> labels) const {
  const auto draw_block = [&](std::size_t first, Chances& chances, DrawnBlock block) {
    BlockArray<double> leads;
    chances.next(leads.data());
    std::copy_n(draw(leads.data(), chances, block).begin(), chances.wanted(), &labels[first]);
  };
  draw_rows(seed, 0, width(), {rows, labels.size() * width()}, draw_block);
}

MixtureParameters Mixture::parameters() const {
  MixtureParameters all;
  for (const Gaussian& gaussian : gaussians_.components()) {
    all.weights.push_back(gaussian.weight);
    for (std::size_t j = 0; j < width(); ++j) {
      all.means.push_back(units_[j].original(gaussian.mean[j]));
    }
    for (std::size_t entry = 0; entry < gaussian.covariance.size(); ++entry) {
      const auto [row, column] = gaussian.place_of(entry);
      all.covariances.push_back(gaussian.covariance[entry] * units_[row].scale *
                                units_[column].scale);
    }
  }
  return all;
}

std::vector<double> Mixture::whiteners() const {
  std::vector<double> all;
  for (std::size_t k = 0; k < size(); ++k) {
    for (std::size_t entry = 0; entry < gaussians_.components()[k].covariance.size(); ++entry) {
      all.push_back(gaussians_.whitener(k).matrix[entry] / units_[entry % width()].scale);
    }
  }
  return all;
}

std::size_t Mixture::bytes() const {
  // Each component is held twice: as it is, and as a whitener.
  return 2 * size() * (1 + width() + gaussians_.components()[0].covariance.size()) * sizeof(double);
}

void overwrite(std::vector<Gaussian>& components, const MixtureParameters& given,
               std::span<const Unit> units) {
  for (std::size_t k = 0; k < components.size(); ++k) {
    Gaussian& gaussian = components[k];
    if (!given.weights.empty()) gaussian.weight = given.weights[k];
    for (std::size_t j = 0; j < units.size() && !given.means.empty(); ++j) {
      gaussian.mean[j] = units[j].standard(given.means[k * units.size() + j]);
    }
    const std::size_t entries = given.covariances.size() / components.size();
    for (std::size_t entry = 0; entry < entries; ++entry) {
      const auto [row, column] = gaussian.place_of(entry);
      const double value = given.covariances[k * entries + entry];
      gaussian.covariance[entry] = standard_covariance(value, units[row], units[column]);
    }
  }
}

}  // namespace densketch
