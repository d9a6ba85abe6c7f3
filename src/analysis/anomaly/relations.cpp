#include "analysis/anomaly/relations.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "analysis/anomaly/ranking.h"
#include "base/numbers.h"

namespace densketch::anomaly {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// A column is determined if the others leave less than this share of its variance.
constexpr double most_unexplained = 0.02;
/// With fewer rows for each column, a close fit could be chance.
constexpr std::size_t relation_rows_per_column = 5;
/// The tolerance is a multiple of the residual that this share of the rows stay within.
constexpr double obedient_share = 0.98;
constexpr double tolerance_factor = 2;
/// In deviations of the determined column. It forgives rounding to single precision.
constexpr double least_tolerance = 1e-4;
/// Terms that are smaller than this many of their standard errors are noise.
constexpr double least_significance = 3;
/// Keeps the squares of scaled values finite.
constexpr double farthest = 1e100;

BlockArray<double> residuals_of(const Relation& relation, const Block& block) {
  BlockArray<double> residuals{};
  for (const auto [column, centre, factor] : relation.terms) {
    const double* x = block.columns[column];
    for (std::size_t i = 0; i < block.rows; ++i) residuals[i] += factor * (x[i] - centre);
  }
  return residuals;
}

void scale_to_tolerance(const Rows& rows, Relation& relation) {
  std::vector<double> sizes;
  BlockReader(rows.batch()).for_each(0, rows.size(), [&](const Block& block, std::size_t) {
    const BlockArray<double> residuals = residuals_of(relation, block);
    for (std::size_t i = 0; i < block.rows; ++i) {
      sizes.push_back(std::fmin(std::abs(residuals[i]), farthest));
    }
  });
  const double usual = Ranking(sizes, rows.weights).quantile(obedient_share);
  const double tolerance = std::max(tolerance_factor * usual, least_tolerance);
  for (Relation::Term& term : relation.terms) term.factor /= tolerance;
}

/// Goodnight's sweep operator (1979). Afterwards, each unswept column holds its coefficients on the
/// swept ones, and on the diagonal the variance that they leave.
void sweep(MatrixXd& matrix, Index pivot) {
  const VectorXd column = matrix.col(pivot);
  const VectorXd scaled = column / column[pivot];
  matrix.noalias() -= scaled * column.transpose();
  matrix.col(pivot) = scaled;
  matrix.row(pivot) = scaled.transpose();
  matrix(pivot, pivot) = -1 / column[pivot];
}

std::vector<Relation> regress(const Rows& rows, std::span<const std::size_t> ordinary,
                              std::span<const ColumnModel> columns) {
  if (ordinary.size() < relation_rows_per_column * (columns.size() + 1)) return {};
  // Each column of the table is centred and of unit length, or zero, by its entry of `units`.
  MatrixXd table(ordinary.size(), columns.size());
  std::vector<Relation::Term> units;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    auto values = table.col(static_cast<Index>(j)).array();
    convert({.data = rows.columns[j].data()}, ordinary, values.data());
    values = ((values - columns[j].centre) * columns[j].per_scale).max(-farthest).min(farthest);
    const double mean = values.mean();
    values -= mean;
    const double length = values.matrix().norm();
    if (length > 0) values /= length;
    units.push_back({j, columns[j].centre + mean / columns[j].per_scale,
                     columns[j].per_scale * std::sqrt(real(ordinary.size())) / length});
  }

  MatrixXd lower = MatrixXd::Zero(table.cols(), table.cols());
  lower.selfadjointView<Eigen::Lower>().rankUpdate(table.transpose());
  MatrixXd matrix = lower.selfadjointView<Eigen::Lower>();
  const VectorXd variances = matrix.diagonal();
  std::vector<Index> swept;
  std::vector<Relation> relations;
  for (Index j = 0; j < matrix.cols(); ++j) {
    if (!(variances[j] > 0)) continue;
    if (matrix(j, j) > most_unexplained) {
      sweep(matrix, j);
      swept.push_back(j);
      continue;
    }
    const double noise =
        std::max(matrix(j, j), std::pow(least_tolerance, 2)) / real(ordinary.size());
    Relation& relation = relations.emplace_back(Relation{{units[j]}});
    for (const Index i : swept) {
      if (std::abs(matrix(i, j)) < least_significance * std::sqrt(-noise * matrix(i, i))) continue;
      relation.terms.push_back(units[i]);
      relation.terms.back().factor *= -matrix(i, j);
    }
    scale_to_tolerance(rows, relation);
  }
  return relations;
}

}  // namespace

void Relation::add_excess(const Block& block, float* excess) const {
  const BlockArray<double> residuals = residuals_of(*this, block);
  for (std::size_t i = 0; i < block.rows; ++i) {
    const double size = std::abs(residuals[i]);
    if (size > 1) excess[i] += static_cast<float>(std::log(std::min(size, farthest)));
  }
}

std::vector<Relation> find_relations(const Rows& rows, std::vector<std::size_t> ordinary,
                                     std::span<const ColumnModel> columns) {
  const std::vector<Relation> rough = regress(rows, ordinary, columns);
  if (rough.empty()) return {};
  // Rows that breach a relation have tilted it, so it is fitted again without them.
  std::vector<float> excess(rows.size());
  BlockReader(rows.batch()).for_each(0, rows.size(), [&](const Block& block, std::size_t first) {
    for (const Relation& relation : rough) relation.add_excess(block, &excess[first]);
  });
  std::erase_if(ordinary, [&](std::size_t row) { return excess[row] > 0; });
  const std::vector<Relation> refined = regress(rows, ordinary, columns);
  return refined.empty() ? rough : refined;
}

}  // namespace densketch::anomaly
