#include "estimate/model.h"

#include <algorithm>
#include <cmath>

#include "base/threads.h"
#include "estimate/duplicates.h"
#include "estimate/mixture/fit.h"
#include "estimate/mixture/pooled.h"

namespace densketch {
namespace {

/// The fewest points that are worth a thread of their own.
constexpr std::size_t point_grain = 8 * block_rows;

}  // namespace

Needs Model::needs(Method method, std::size_t columns) {
  return {.joint_grid = method == Method::wavelet && columns > 1,
          .pool_rows = method == Method::mixture ? pool_rows_for({}, columns) : 0};
}

Model::Model(const Summary& summary, const Tally& tally, std::span<const ColumnSpec> columns,
             const Options& options)
    : marginals_(columns.size()) {
  const Pool& pool = summary.pool();
  std::vector<double> copies(columns.size(), infinity);
  for_each_task(columns.size(), [&](std::size_t j) {
    const Grid& grid = summary.marginals()[j];
    const Dimension& dimension = grid.frame().dimensions[0];
    const std::vector<double> sample = sorted_values(pool.rows(), dimension);
    // A pool that was drawn by weight says nothing about duplicates.
    const std::optional<double> found =
        pool.rows().weights.empty()
            ? copies_per_row(sample, tally.columns[j].present, dimension.ties)
            : std::nullopt;
    copies[j] = found.value_or(infinity);
    marginals_[j] = Marginal(grid, found.value_or(1), tally.columns[j], columns[j].bounds, sample);
  });
  if (options.method == Method::mixture) {
    const Rows rows = rows_for_mixture(summary, marginals_, options.seed);
    mixture_ = fit_mixture(rows.batch(), {.seed = options.seed}).mixture.anonymous(rows.size());
  } else if (summary.joint() != nullptr) {
    // A row is a duplicate only if each of its values is.
    const double least_copies = std::ranges::min(copies);
    joint_.emplace(*summary.joint(), least_copies < infinity ? least_copies : 1, marginals_);
  } else if (columns.size() > 1) {
    copula_.emplace(rows_for_mixture(summary, marginals_, options.seed), marginals_, options.seed);
  }
}

std::size_t Model::rank() const {
  if (series_) return series_->rank();
  if (mixture_) return mixture_->width();
  return joint_ ? joint_->rank() : copula_ ? copula_->rank() : 1;
}

void Model::evaluate(const Block& points, Scale scale, double* out) const {
  if (joint_) {
    joint_->evaluate(marginals_, points, scale, out);
  } else if (copula_) {
    copula_->evaluate(marginals_, points, scale, out);
  } else {
    marginals_[0].density(points.columns[0], points.rows, scale, out);
  }
}

void Model::evaluate(const Batch& points, Scale scale, double* out) const {
  if (series_) {
    series_->evaluate(points, scale, out);
    return;
  }
  if (mixture_) {
    mixture_->evaluate(points, [&](const Mixture::Posterior& part) {
      std::ranges::transform(part.log_densities, out + part.first_row,
                             [&](double log) { return scale == Scale::log ? log : std::exp(log); });
    });
    return;
  }
  for_ranges(points.rows, point_grain, [&](std::size_t begin, std::size_t end) {
    BlockArray<double> densities{};
    BlockReader(points).for_each(begin, end, [&](const Block& block, std::size_t first) {
      evaluate(block, scale, densities.data());
      std::copy_n(densities.begin(), block.rows, out + first);
    });
  });
}

void Model::evaluate(const Axes& grid, double* out) const {
  if (series_) {
    series_->evaluate(grid, out);
    return;
  }
  if (joint_) {
    joint_->evaluate(marginals_, grid, out);
    return;
  }
  for_ranges(size_of(grid), point_grain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t first = begin; first < end; first += point_grain) {
      Rows points(grid.size());
      std::size_t stride = 1;
      for (std::size_t j = grid.size(); j-- > 0; stride *= grid[j].size()) {
        for (std::size_t i = first; i < std::min(end, first + point_grain); ++i) {
          points.columns[j].push_back(grid[j][i / stride % grid[j].size()]);
        }
      }
      evaluate(points.batch(), Scale::linear, out + first);
    }
  });
}

double Model::cdf(std::size_t column, double x) const {
  return series_ ? series_->distribution(column).cdf(x) : marginals_[column].cdf(x);
}

double Model::quantile(std::size_t column, double p) const {
  return series_ ? series_->distribution(column).quantile(p) : marginals_[column].quantile(p);
}

Interval Model::view(std::size_t column) const {
  if (series_) return series_->outline().basis.box[column];
  // The mass of a mixture or of a sheared column does not end where the marginal's does.
  return marginals_[column].view(!mixture_ && !(joint_ && joint_->is_sheared(column)));
}

std::size_t Model::bytes() const {
  if (series_) return series_->bytes();
  std::size_t total = (joint_ ? joint_->bytes() : 0) + (copula_ ? copula_->bytes() : 0) +
                      (mixture_ ? mixture_->bytes() : 0);
  for (const Marginal& marginal : marginals_) total += marginal.bytes();
  return total;
}

}  // namespace densketch
