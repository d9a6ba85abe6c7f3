#include "summary/remap.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/threads.h"

namespace densketch {
namespace {

/// The columns' values at one entry of the dimensions before `dimension`.
std::array<double, max_wavelet_columns> values_before(const Frame& frame, std::size_t dimension,
                                                      std::size_t entry) {
  std::array<double, max_wavelet_columns> values{};
  for (std::size_t j = 0; j < dimension; ++j) {
    const Dimension& along = frame.dimensions[j];
    const std::size_t i = entry * frame.stride(dimension - 1) / frame.stride(j) % along.extent();
    values[j] = i < along.axis.nodes ? along.axis.value(real(i)) + along.shift(values)
                                     : along.ties.atoms[i - along.axis.nodes];
  }
  return values;
}

/// Says where each entry of one dimension goes in another.
class Transfer {
 public:
  Transfer(const Dimension& source, const Dimension& target, Interval range)
      : source_(source), target_(target), range_(range) {
    // Rows that were binned before their rounding was noticed are spread now.
    const double spread = std::max(0.0, target.ties.step - source.ties.step) / 2;
    for (std::size_t i = 0; i < source.axis.nodes; ++i) {
      owned_.push_back(
          {source.axis.value(real(i) - 0.5) - spread, source.axis.value(real(i) + 0.5) + spread});
    }
    for (const double atom : source.ties.atoms) {
      owned_.push_back({atom - target.ties.step / 2, atom + target.ties.step / 2});
    }
    keeps_nodes_ = source.axis == target.axis && source.shear == target.shear && spread == 0;
    for (std::size_t i = 0; i < owned_.size(); ++i) unshifted_.push_back(find(i, 0, 0));
  }

  bool depends_on_line() const { return source_.shear != target_.shear; }

  /// The positions that an entry covers, on a line where the two shears subtract these amounts.
  Interval destination(std::size_t entry, double old_shift, double new_shift) const {
    return depends_on_line() ? find(entry, old_shift, new_shift) : unshifted_[entry];
  }

 private:
  Interval find(std::size_t entry, double old_shift, double new_shift) const {
    if (entry >= source_.axis.nodes) {
      const std::vector<double>& atoms = target_.ties.atoms;
      const auto slot = std::ranges::find(atoms, source_.ties.atoms[entry - source_.axis.nodes]);
      const double position = real(target_.axis.nodes) + static_cast<double>(slot - atoms.begin());
      if (slot != atoms.end()) return {position, position};
    } else if (keeps_nodes_) {
      return {real(entry), real(entry)};
    }
    const auto place = [&](double x) {
      if (source_.shear.empty()) x = std::clamp(x, range_.low, range_.high);
      const double position = target_.axis.position(x + (old_shift - new_shift));
      return position > 0 ? std::min(position, target_.axis.last()) : 0;
    };
    return {place(owned_[entry].low), place(owned_[entry].high)};
  }

  const Dimension& source_;
  const Dimension& target_;
  Interval range_;
  std::vector<Interval> owned_;
  std::vector<Interval> unshifted_;
  bool keeps_nodes_ = false;
};

/// How the sums change across a node's cell, so that sharing it out does not blur them. It is
/// limited only so that no part of the cell goes negative.
void find_slopes(const double* slab, std::span<double> slopes) {
  const double* before = slab - slopes.size();
  const double* after = slab + slopes.size();
  for (std::size_t i = 0; i < slopes.size(); ++i) {
    slopes[i] = std::clamp((after[i] - before[i]) / 2, -1.99 * slab[i], 1.99 * slab[i]);
  }
}

/// Adds a slab of sums to those that `covered` overlaps, in proportion.
void deposit(const double* slab, std::span<const double> slopes, Interval covered, double* line) {
  const auto first = static_cast<std::size_t>(std::floor(covered.low + 0.5));
  const auto last = static_cast<std::size_t>(std::floor(covered.high + 0.5));
  double start = 0;
  for (std::size_t entry = first; entry <= std::max(first, last); ++entry) {
    const double end = entry >= last ? 1 : (real(entry) + 0.5 - covered.low) / covered.width();
    const double middle = (start + end - 1) / 2;
    double* out = line + entry * slopes.size();
    for (std::size_t i = 0; i < slopes.size(); ++i) {
      out[i] += (end - start) * (slab[i] + middle * slopes[i]);
    }
    start = end;
  }
}

}  // namespace

Buffer<double> remap(const Frame& frame, std::span<const double> sums, std::size_t dimension,
                     const Dimension& target, Interval range) {
  const Dimension& source = frame.dimensions[dimension];
  const Transfer transfer(source, target, range);
  const std::size_t slab_size = frame.stride(dimension);
  const std::size_t lines = sums.size() / slab_size / source.extent();
  Frame next = frame;
  next.dimensions[dimension] = target;
  Buffer<double> result(next.size() + next.diagonal(), 0.0);

  const std::size_t grain = 1 + (std::size_t{1} << 15) * lines / sums.size();
  for_ranges(lines, grain, [&](std::size_t begin, std::size_t end) {
    std::vector<double> slopes(slab_size);
    for (std::size_t line = begin; line < end; ++line) {
      std::array<double, max_wavelet_columns> earlier{};
      if (transfer.depends_on_line()) earlier = values_before(frame, dimension, line);
      const double old_shift = source.shift(earlier);
      const double new_shift = target.shift(earlier);
      for (std::size_t entry = 0; entry < source.extent(); ++entry) {
        const double* slab = &sums[(line * source.extent() + entry) * slab_size];
        if (std::all_of(slab, slab + slab_size, [](double sum) { return sum == 0; })) continue;
        if (entry > 0 && entry + 1 < source.axis.nodes) {
          find_slopes(slab, slopes);
        } else {
          std::ranges::fill(slopes, 0.0);
        }
        deposit(slab, slopes, transfer.destination(entry, old_shift, new_shift),
                &result[line * target.extent() * slab_size]);
      }
    }
  });
  return result;
}

}  // namespace densketch
