#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "analysis/anomaly/column.h"
#include "summary/block.h"
#include "summary/rows.h"

namespace densketch::anomaly {

/// A linear equation that ordinary rows all but satisfy, such as total = fare + tip. The clusters
/// are too blurred to notice a small breach, and their compressed columns bend the plane.
struct Relation {
  struct Term {
    std::size_t column = 0;
    double centre = 0;
    double factor = 0;

    template <class Archive>
    void fields(Archive& archive) {
      archive(column, centre, factor);
    }
  };

  /// Adds the log of the factor by which each row is past the tolerance. A gap excuses the row.
  void add_excess(const Block& block, float* excess) const;

  template <class Archive>
  void fields(Archive& archive) {
    archive(terms);
  }

  /// The sum of factor * (x - centre) is the residual, scaled so that the tolerance is 1.
  std::vector<Term> terms;
};

/// One relation for each column that the earlier ones determine. The rows are complete, and those
/// in `ordinary` are free of outliers.
std::vector<Relation> find_relations(const Rows& rows, std::vector<std::size_t> ordinary,
                                     std::span<const ColumnModel> columns);

}  // namespace densketch::anomaly
