#include "analysis/anomaly/meter.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/numbers.h"
#include "base/random.h"
#include "base/sort.h"

namespace densketch::anomaly {
namespace {

/// The reading of a row with gaps is stretched to the spread of a whole one, by at most 10 times.
constexpr double least_variance = 0.01;

/// A row's squared distance from a cluster of which it is this share, had the cluster been fitted
/// without it (Sherman and Morrison, 1950).
float left_out(float square, double share) {
  constexpr double least = 1e-4;
  const double rest = std::max(1 - share, least);
  return static_cast<float>(square / rest / std::max(rest - share * square, least));
}

/// Any of a relation's columns could have broken it, so the odder ones take more of the blame.
void blame_breach(const Relation& relation, double excess, double* parts) {
  constexpr double least = 0.1;
  double total = 0;
  for (const Relation::Term& term : relation.terms) total += least + parts[term.column];
  for (const Relation::Term& term : relation.terms) {
    parts[term.column] += Yardstick::excess_weight * excess * (least + parts[term.column]) / total;
  }
}

}  // namespace

Meter::Meter(const Yardstick& yardstick)
    : yardstick_(yardstick),
      z_(yardstick.width() * lane_stride, 0.0F),
      costs_(yardstick.clusters.size() * lane_stride, 0.0F),
      gaps_(block_rows) {}

void Meter::read(const Block& block, const Shares& shares, std::size_t first) {
  sums_ = {};
  for (std::size_t j = 0; j < yardstick_.width(); ++j) {
    compress(yardstick_.columns[j], block.columns[j], block.rows, &z_[j * lane_stride]);
    standardise(yardstick_.columns[j], block.rows, &z_[j * lane_stride], sums_);
  }
  for (const Relation& relation : yardstick_.relations) {
    relation.add_excess(block, sums_.excess.data());
  }
  group_rows(block);
  cost_rows(block.rows, shares, first);
  for (const Group& group : groups_) add_up(group);
}

void Meter::group_rows(const Block& block) {
  order_.resize(block.rows);
  std::iota(order_.begin(), order_.end(), std::size_t{0});
  const auto gapped = std::ranges::partition(order_, [&](auto i) { return sums_.gaps[i] == 0; });
  groups_.clear();
  if (gapped.size() < block.rows) {
    gaps_[order_[0]].clear();
    groups_.push_back({&gaps_[order_[0]], {order_.begin(), gapped.begin()}});
  }
  if (gapped.empty()) return;

  // A hash of a row's gaps, and then the row: one sort of integers brings equal gaps together.
  BlockArray<std::uint64_t> keys;
  BlockArray<std::uint16_t> lacking;
  for (const std::size_t i : gapped) gaps_[i].clear();
  std::iota(keys.begin(), keys.end(), std::uint64_t{0});
  for (std::size_t j = 0; j < yardstick_.width(); ++j) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < block.rows; ++i) {
      lacking[count] = static_cast<std::uint16_t>(i);
      count += std::isnan(block.columns[j][i]) ? 1 : 0;
    }
    const std::uint64_t hash = Random(0, j).bits() * block_rows;
    for (const std::size_t i : std::span(lacking).first(count)) {
      gaps_[i].push_back(j);
      keys[i] += hash;
    }
  }
  std::vector<std::uint64_t> sorted(gapped.size());
  std::ranges::transform(gapped, sorted.begin(), [&](std::size_t i) { return keys[i]; });
  sort_keys(sorted);
  std::ranges::transform(sorted, gapped.begin(),
                         [](std::uint64_t key) { return key % block_rows; });
  for (auto begin = gapped.begin(); begin != gapped.end();) {
    const Gaps& gaps = gaps_[*begin];
    const auto end =
        std::find_if(begin + 1, gapped.end(), [&](auto i) { return gaps_[i] != gaps; });
    groups_.push_back({&gaps, {begin, end}});
    begin = end;
  }
}

void Meter::cost_rows(std::size_t count, const Shares& shares, std::size_t first) {
  // What gaps add to the cost of all the clusters alike says nothing about the row.
  BlockArray<float> common{};
  for (std::size_t k = 0; k < yardstick_.clusters.size(); ++k) {
    const Cluster& cluster = yardstick_.clusters[k];
    float* lane = &costs_[k * lane_stride];
    BlockArray<float> added{};
    measure(cluster, z_.data(), count, lane);
    for (const auto& [gaps, rows] : groups_) {
      if (gaps->empty()) continue;
      const auto cost =
          static_cast<float>(cluster.marginalise(*gaps, rows, z_.data(), lane, scratch_));
      for (const std::size_t i : rows) {
        added[i] = cost;
        common[i] += static_cast<float>(cluster.weight) * cost;
      }
    }
    for (std::size_t i = 0; i < count && !shares.empty(); ++i) {
      lane[i] = left_out(lane[i], shares[k][first + i]);
    }
    const auto least_cost = static_cast<float>(cluster.least_cost);
    for (std::size_t i = 0; i < count; ++i) lane[i] = lane[i] / 2 + least_cost + added[i];
  }
  soft_minimum(costs_.data(), yardstick_.clusters.size(), count, total_costs_.data());
  for (std::size_t i = 0; i < count; ++i) total_costs_[i] -= common[i];
}

void Meter::add_up(const Group& group) {
  double centre = yardstick_.median;
  double variance = 1;
  for (const std::size_t j : *group.gaps) {
    centre -= yardstick_.parts[j].mean;
    variance -= yardstick_.parts[j].variance;
  }
  const double stretch = 1 / std::sqrt(std::max(variance, least_variance));
  for (const std::size_t i : group.rows) {
    const double sum =
        yardstick_.rarity_weight * sums_.rarity[i] + yardstick_.cost_weight * total_costs_[i];
    // Many very typical values do not make up for one that is far out.
    const double excess = Yardstick::excess_weight * sums_.excess[i];
    const double reading = stretch * (sum - centre);
    readings_[i] = static_cast<float>(excess > 0 ? std::max(reading, 0.0) + excess : reading);
  }
}

Buffer<float> Meter::split_costs(std::size_t count) {
  const std::vector<Cluster>& clusters = yardstick_.clusters;
  std::vector<BlockArray<float>> shares(clusters.size());
  for (const auto& [gaps, rows] : groups_) {
    for (const std::size_t i : rows) {
      std::size_t nearest = 0;
      for (std::size_t k = 1; k < clusters.size(); ++k) {
        if (costs_[k * lane_stride + i] < costs_[nearest * lane_stride + i]) nearest = k;
      }
      shares[nearest][i] = static_cast<float>(yardstick_.cost_weight / 2);
      if (!gaps->empty()) clusters[nearest].fill(*gaps, &z_[i], scratch_);
    }
  }
  Buffer<float> lanes(z_.size(), 0);
  for (std::size_t k = 0; k < clusters.size(); ++k) {
    add_parts(clusters[k], z_.data(), shares[k].data(), count, lanes.data());
  }
  return lanes;
}

void Meter::split(const Block& block, double* parts) {
  read(block);
  const std::size_t width = yardstick_.width();
  Buffer<float> lanes = split_costs(block.rows);
  for (std::size_t j = 0; j < width; ++j) {
    ColumnSums own{};
    BlockArray<float> z{};
    compress(yardstick_.columns[j], block.columns[j], block.rows, z.data());
    standardise(yardstick_.columns[j], block.rows, z.data(), own);
    float* lane = &lanes[j * lane_stride];
    for (std::size_t i = 0; i < block.rows; ++i) {
      lane[i] = (1 - own.gaps[i]) * std::max(lane[i], 0.0F) +
                static_cast<float>(yardstick_.rarity_weight * own.rarity[i] +
                                   Yardstick::excess_weight * own.excess[i]);
    }
  }
  for (std::size_t i = 0; i < block.rows; ++i) {
    for (std::size_t j = 0; j < width; ++j) parts[i * width + j] = lanes[j * lane_stride + i];
  }

  for (const Relation& relation : yardstick_.relations) {
    BlockArray<float> excess{};
    relation.add_excess(block, excess.data());
    for (std::size_t i = 0; i < block.rows; ++i) {
      if (excess[i] > 0) blame_breach(relation, excess[i], parts + i * width);
    }
  }
}

}  // namespace densketch::anomaly
