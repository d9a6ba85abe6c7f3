#include "estimate/joint/joint.h"

#include <algorithm>
#include <cmath>

#include "base/threads.h"
#include "estimate/curve_fit.h"
#include "estimate/filter.h"
#include "estimate/joint/table.h"

namespace densketch {
namespace {

/// The mass of f that each entry takes.
std::vector<double> masses_along(const JointAxis& axis, const Marginal& base) {
  std::vector<double> masses = Shares(axis, base).totals();
  // A node outside the bounds takes nothing, but an empty slab could not be scaled back.
  for (std::size_t i = 0; i < masses.size(); ++i) {
    const double least = i < axis.dimension().axis.nodes ? 1e-5 : 1e-12;
    masses[i] = axis.multiplier(i) * std::max(masses[i], least);
  }
  return masses;
}

}  // namespace

Joint::Joint(const Frame& layout, const Field& counts, Bases bases) {
  Field table = smooth_blocks(counts, layout);
  axes_.resize(layout.rank());
  std::vector<std::vector<double>> masses(rank());
  for_each_task(rank(), [&](std::size_t j) {
    const Dimension& dimension = layout.dimensions[j];
    std::optional<Curve> residual;
    if (!dimension.shear.empty()) {
      residual = fit_curve({dimension.axis, counts.projection(j)});
    }
    axes_[j] = JointAxis(dimension, bases[j], std::move(residual), table.projection(j));
    masses[j] = masses_along(axes_[j], bases[j]);
  });

  // Raked, an entry is a probability. Its share of f_j must then be scaled to a mass of 1.
  rake(table, masses);
  for (std::size_t j = 0; j < rank(); ++j) {
    std::vector<double>& factors = masses[j];
    for (std::size_t i = 0; i < factors.size(); ++i)
      factors[i] = axes_[j].multiplier(i) / factors[i];
    table.scale_along(j, factors);
  }
  table_.resize(layout.size() + padding(layout));
  copy(table.values.data(), std::span(table_).first(layout.size()));
  std::ranges::fill(std::span(table_).subspan(layout.size()), 0.0F);
}

Frame Joint::frame() const {
  Frame layout;
  for (const JointAxis& axis : axes_) layout.dimensions.push_back(axis.dimension());
  return layout;
}

std::vector<std::size_t> Joint::strides() const {
  std::vector<std::size_t> strides(rank(), 1);
  for (std::size_t j = rank() - 1; j > 0; --j) {
    strides[j - 1] = strides[j] * axes_[j].dimension().extent();
  }
  return strides;
}

void Joint::evaluate(Bases bases, const Batch& points, Scale scale, double* out) const {
  evaluate_blocks(points, out, [&](const Block& block, double* densities) {
    evaluate(bases, block, scale, densities);
  });
}

void Joint::evaluate(Bases bases, const Block& points, Scale scale, double* out) const {
  const std::size_t count = points.rows;
  std::array<Stencils, max_wavelet_columns> stencils;
  BlockArray<double> normaliser;
  BlockArray<double> residuals;
  BlockArray<double> factors;
  BlockArray<double> normalisers;
  for (std::size_t j = 0; j < rank(); ++j) {
    const double* x = points.columns[j];
    if (const std::vector<double>& shear = axes_[j].dimension().shear; !shear.empty()) {
      subtract_shear(shear, points.columns.data(), x, round_up(count, max_lanes), residuals.data());
      // Infinity less infinity is far away, not missing.
      for (std::size_t i = 0; i < count; ++i) {
        if (std::isnan(residuals[i]) && !std::isnan(x[i])) residuals[i] = infinity;
      }
      x = residuals.data();
    }
    axes_[j].evaluate(bases[j], x, count, scale, j == 0 ? out : factors.data(), stencils[j],
                      j == 0 ? normaliser.data() : normalisers.data());
    if (j == 0) continue;
    multiply(out, factors.data(), count, scale);
    multiply(normaliser.data(), normalisers.data(), count, Scale::linear);
  }
  contract(table_.data(), strides(), stencils.data(), count, factors.data());
  for (std::size_t i = 0; i < count; ++i) factors[i] /= normaliser[i];
  if (scale == Scale::log) take_logs(factors.data(), count);
  multiply(out, factors.data(), count, scale);
}

/// Visits a grid's points in order. A shear depends on earlier columns only, so by the time that a
/// dimension is reached, its shift is known.
class Joint::GridWalk {
 public:
  GridWalk(const Joint& joint, Bases bases, const Axes& grid)
      : joint_(joint), bases_(bases), grid_(grid), strides_(joint.strides()) {
    for (std::size_t j = 0; j < joint.rank(); ++j) {
      lines_.emplace_back(round_up(grid[j].size(), block_rows) / block_rows);
      slabs_.emplace_back(4 * strides_[j] + 4, 0.0F);
      if (joint.axes_[j].dimension().shear.empty()) prepare(j, 0);
    }
  }

  /// Takes points [begin, end) of dimension j, with the earlier ones already summed into `slab`.
  double* walk(std::size_t j, const float* slab, double factor, std::size_t begin, std::size_t end,
               double* out) {
    const Dimension& dimension = joint_.axes_[j].dimension();
    if (!dimension.shear.empty()) prepare(j, dimension.shift(values_));
    if (j + 1 == joint_.rank()) return finish(slab, factor, out);
    for (std::size_t point = begin; point < end; ++point) {
      const Points& points = lines_[j][point / block_rows];
      const std::size_t i = point % block_rows;
      blend_slabs(slab + points.stencils.first[i] * strides_[j], &points.stencils.weights[4 * i],
                  strides_[j], slabs_[j].data());
      values_[j] = grid_[j][point];
      out = walk(j + 1, slabs_[j].data(), factor * points.factors[i], 0, grid_[j + 1].size(), out);
    }
    return out;
  }

 private:
  struct Points {
    std::size_t count;
    Stencils stencils;
    /// f / G.
    BlockArray<double> factors;
  };

  void prepare(std::size_t j, double shift) {
    const double* next = grid_[j].data();
    for (Points& points : lines_[j]) {
      points.count = std::min<std::size_t>(block_rows, grid_[j].data() + grid_[j].size() - next);
      BlockArray<double> x;
      BlockArray<double> normalisers;
      for (std::size_t i = 0; i < points.count; ++i) x[i] = *next++ - shift;
      std::fill(x.data() + points.count, x.data() + round_up(points.count, max_lanes), 0.0);
      joint_.axes_[j].evaluate(bases_[j], x.data(), points.count, Scale::linear,
                               points.factors.data(), points.stencils, normalisers.data());
      for (std::size_t i = 0; i < points.count; ++i) points.factors[i] /= normalisers[i];
    }
  }

  double* finish(const float* line, double factor, double* out) const {
    for (const Points& points : lines_.back()) {
      contract(line, {&strides_.back(), 1}, &points.stencils, points.count, out);
      for (std::size_t i = 0; i < points.count; ++i) out[i] *= factor * points.factors[i];
      out += points.count;
    }
    return out;
  }

  const Joint& joint_;
  Bases bases_;
  const Axes& grid_;
  std::vector<std::size_t> strides_;
  std::vector<std::vector<Points>> lines_;
  std::vector<Buffer<float>> slabs_;
  std::vector<double> values_ = std::vector<double>(joint_.rank());
};

void Joint::evaluate(Bases bases, const Axes& grid, double* out) const {
  const std::size_t slab_points = size_of(grid) / grid[0].size();
  for_ranges(grid[0].size(), 1 + parallel_grain / slab_points,
             [&](std::size_t begin, std::size_t end) {
               GridWalk(*this, bases, grid)
                   .walk(0, table_.data(), 1, begin, end, out + begin * slab_points);
             });
}

}  // namespace densketch
