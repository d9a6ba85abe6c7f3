// Draws from a joint density: an entry of the table by its mass, and then a value from that entry's
// part of each dimension.

#include <algorithm>
#include <memory>

#include "estimate/joint/joint.h"

namespace densketch {
namespace {

class TableDrawer {
 public:
  TableDrawer(Frame frame, std::span<const Shares> shares, const float* table)
      : frame_(std::move(frame)),
        inverses_(shares.begin(), shares.end()),
        running_mass_(frame_.size()) {
    sum_masses(shares, table);
    const std::size_t steps = std::clamp<std::size_t>(frame_.size(), 1 << 12, 1 << 18);
    const double step_mass = running_mass_.back() / real(steps);
    guide_.reserve(steps + 1);
    for (std::uint32_t entry = 0; guide_.size() <= steps; guide_.push_back(entry)) {
      const double start = step_mass * real(guide_.size());
      while (entry + 1 < running_mass_.size() && running_mass_[entry] < start) ++entry;
    }
  }

  void draw(const double* leads, Chances& chances, DrawnBlock block) const {
    const std::size_t count = chances.count();
    BlockArray<std::uint32_t> entries;
    choose_entries(leads, count, entries);
    BlockArray<std::uint32_t> along;
    for (std::size_t j = block.size(); j-- > 0;) {
      const auto extent = static_cast<std::uint32_t>(frame_.dimensions[j].extent());
      for (std::size_t i = 0; i < count; ++i) {
        along[i] = entries[i] % extent;
        entries[i] /= extent;
      }
      chances.next(block[j].data());
      inverses_[j].take_values(along.data(), block[j].data(), count);
    }
    for (std::size_t j = 1; j < block.size(); ++j) {
      const std::vector<double>& shear = frame_.dimensions[j].shear;
      for (std::size_t k = 0; k < shear.size(); ++k) {
        for (std::size_t i = 0; i < count; ++i) block[j][i] += shear[k] * block[k][i];
      }
    }
  }

 private:
  void sum_masses(std::span<const Shares> shares, const float* table) {
    const std::vector<double>& last = shares.back().totals();
    double mass = 0;
    for (std::size_t first = 0; first < running_mass_.size(); first += last.size()) {
      double factor = 1;
      for (std::size_t j = shares.size() - 1, line = first / last.size(); j-- > 0;) {
        const std::vector<double>& totals = shares[j].totals();
        factor *= totals[line % totals.size()];
        line /= totals.size();
      }
      for (std::size_t i = 0; i < last.size(); ++i) {
        running_mass_[first + i] = mass += factor * last[i] * table[first + i];
      }
    }
  }

  /// In two passes, so that the misses of the cache overlap.
  void choose_entries(const double* leads, std::size_t count,
                      BlockArray<std::uint32_t>& entries) const {
    const double* masses = running_mass_.data();
    BlockArray<std::uint32_t> ends;
    for (std::size_t i = 0; i < count; ++i) {
      const auto step = static_cast<std::int32_t>(leads[i] * real(guide_.size() - 1));
      entries[i] = guide_[step];
      ends[i] = guide_[step + 1];
      entries[i] +=
          static_cast<std::uint32_t>(masses[entries[i]] < leads[i] * running_mass_.back()) &
          static_cast<std::uint32_t>(entries[i] < ends[i]);
    }
    for (std::size_t i = 0; i < count; ++i) {
      const double wanted = leads[i] * running_mass_.back();
      if (masses[entries[i]] >= wanted) continue;
      entries[i] = static_cast<std::uint32_t>(
          std::lower_bound(masses + entries[i], masses + ends[i], wanted) - masses);
    }
  }

  Frame frame_;
  std::vector<Shares::Inverse> inverses_;
  Buffer<double> running_mass_;
  /// For equal steps of mass, the entry where each starts. It shortens the search.
  std::vector<std::uint32_t> guide_;
};

}  // namespace

Drawer Joint::drawer(Bases bases) const {
  return std::bind_front(&TableDrawer::draw, std::make_shared<const TableDrawer>(
                                                 frame(), shares(bases), table_.data()));
}

}  // namespace densketch
