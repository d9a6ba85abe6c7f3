// Masses of a joint density.

#include <algorithm>
#include <cmath>

#include <numeric>

#include "estimate/joint/joint.h"

namespace densketch {
namespace {

/// The strata of all dimensions together, where a later one is sheared.
constexpr double most_strata = 1 << 16;

/// Sums a table over the cells of a grid, one dimension at a time. Where a later dimension is
/// sheared, its cells move with the earlier values, so those are taken a thin stratum at a time.
class MassWalk {
 public:
  MassWalk(const Frame& frame, std::vector<Shares> shares, const Axes& edges)
      : frame_(frame), shares_(std::move(shares)), edges_(edges), fixed_(frame.rank()) {
    for (std::size_t j = 0; j < frame.rank(); ++j) {
      slabs_.emplace_back(frame.stride(j));
      if (!frame.dimensions[j].shear.empty()) stratified_ = j;
    }
    strata_ = static_cast<std::size_t>(std::pow(most_strata, 1 / real(std::max(stratified_, 1UL))));
    for (std::size_t j = 0; j < frame.rank(); ++j) {
      if (j < stratified_ || !frame.dimensions[j].shear.empty()) continue;
      for (std::size_t cell = 0; cell + 1 < edges[j].size(); ++cell) {
        fixed_[j].push_back(shares_[j].within({edges[j][cell], edges[j][cell + 1]}));
      }
    }
  }

  template <class T>
  void walk(std::size_t j, const T* slab, double* out) {
    const double shift = frame_.dimensions[j].shift(values_);
    const std::size_t cells = cells_of(edges_, j + 1);
    std::vector<double>& next = slabs_[j];
    const auto descend = [&](const Parts& parts) {
      std::ranges::fill(next, 0.0);
      for (const auto [entry, share] : parts) {
        for (std::size_t i = 0; i < next.size(); ++i)
          next[i] += share * slab[entry * next.size() + i];
      }
      if (j + 1 == frame_.rank()) {
        *out += next[0];
      } else {
        walk(j + 1, next.data(), out);
      }
    };
    for (std::size_t cell = 0; cell + 1 < edges_[j].size(); ++cell, out += cells) {
      const Interval values{edges_[j][cell] - shift, edges_[j][cell + 1] - shift};
      if (j >= stratified_) {
        fixed_[j].empty() ? descend(shares_[j].within(values)) : descend(fixed_[j][cell]);
        continue;
      }
      shares_[j].for_each_stratum(values, strata_, [&](double value, const Parts& parts) {
        values_[j] = value + shift;
        descend(parts);
      });
    }
  }

 private:
  const Frame& frame_;
  std::vector<Shares> shares_;
  const Axes& edges_;
  /// The parts of each cell, along the dimensions where they are the same every time.
  std::vector<std::vector<Parts>> fixed_;
  /// The dimensions before the last sheared one, and how finely each is cut.
  std::size_t stratified_ = 0;
  std::size_t strata_ = 0;
  std::vector<std::vector<double>> slabs_;
  std::array<double, max_wavelet_columns> values_{};
};

}  // namespace

std::vector<Shares> Joint::shares(Bases bases) const {
  std::vector<Shares> all;
  all.reserve(rank());
  for (std::size_t j = 0; j < rank(); ++j) all.emplace_back(axes_[j], bases[j]);
  return all;
}

void Joint::masses(Bases bases, const Axes& edges, double* out) const {
  if (rank() > 1 && is_everything(edges.back())) {
    std::vector<std::size_t> columns(rank() - 1);
    std::iota(columns.begin(), columns.end(), 0);
    summed(shares(bases), std::vector<Parts>(rank()), columns)
        .masses(bases.first(columns.size()), {edges.begin(), edges.end() - 1}, out);
    return;
  }
  std::fill_n(out, cells_of(edges), 0.0);
  const Frame layout = frame();
  MassWalk(layout, shares(bases), edges).walk(0, table_.data(), out);
}

}  // namespace densketch
