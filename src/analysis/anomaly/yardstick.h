#pragma once

#include <cstddef>
#include <vector>

#include "analysis/anomaly/clusters.h"
#include "analysis/anomaly/column.h"
#include "analysis/anomaly/relations.h"
#include "summary/rows.h"

namespace densketch::anomaly {

/// For each cluster, the share of it that each of some rows makes up.
using Shares = std::vector<std::vector<double>>;

/// What rows are measured against. A row's reading is a weighted sum of three things: the rarity of
/// its values one by one, its cost under the clusters, and its excess over fences and relations.
struct Yardstick {
  /// Ordinary rows have almost no excess, so this weight is not fitted.
  static constexpr double excess_weight = 10;

  /// A column's part in the reading of an ordinary row, with which a gap is made up for.
  struct Part {
    double mean = 0;
    /// Those of all the columns sum to 1.
    double variance = 0;

    template <class Archive>
    void fields(Archive& archive) {
      archive(mean, variance);
    }
  };

  std::size_t width() const { return columns.size(); }

  template <class Archive>
  void fields(Archive& archive) {
    archive(columns, gaussians, relations, rarity_weight, cost_weight, median, parts);
    archive.require(gaussians.width() == width() && parts.size() == width());
    archive.require(width() == 1 || !gaussians.is_diagonal());
    for (const Relation& relation : relations) {
      for (const Relation::Term& term : relation.terms) archive.require(term.column < width());
    }
    if constexpr (Archive::reads) clusters = clusters_of(gaussians);
  }

  std::vector<ColumnModel> columns;
  Gaussians gaussians;
  std::vector<Cluster> clusters;
  std::vector<Relation> relations;
  double rarity_weight = 1;
  double cost_weight = 1;
  /// Taken from each reading, so that readings of rows with gaps can be stretched about 0.
  double median = 0;
  std::vector<Part> parts;
};

/// Fits to rows that may have gaps, and gives their `shares`.
Yardstick fit_yardstick(const Rows& rows, std::uint64_t seed, Shares& shares);

}  // namespace densketch::anomaly
