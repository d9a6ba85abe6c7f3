#include "estimate/mixture/kernels.h"

#include <algorithm>
#include <array>
#include <functional>

#include "base/numbers.h"
#include "base/threads.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "estimate/mixture/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "estimate/mixture/expect-inl.h"

HWY_BEFORE_NAMESPACE();
namespace densketch::HWY_NAMESPACE {
namespace mixture {

constexpr std::size_t tile = ComponentSums::tile;
using Tile = std::array<std::array<Vector, tile>, tile>;

HWY_INLINE double sum_of(Vector values) { return hn::GetLane(hn::SumOfLanes(d, values)); }

HWY_INLINE Tile zero_tile() {
  Tile sums;
  for (auto& row : sums) row.fill(hn::Zero(d));
  return sums;
}

/// The M step's sums for one chunk.
class Accumulator {
 public:
  explicit Accumulator(std::size_t width)
      : width_(width),
        ones_(chunk_rows, 1.0),
        weighted_(tile * chunk_rows),
        columns_(round_up(width + 1, tile), ones_.data()),
        centres_(columns_.size()) {}

  void add(const Gaussian& gaussian, const double* chunk, std::size_t rows, const double* shares,
           ComponentSums& sums) {
    for (std::size_t j = 0; j < width_; ++j) {
      columns_[j + 1] = chunk + j * chunk_rows;
      centres_[j + 1] = gaussian.mean[j];
    }
    if (gaussian.is_diagonal()) {
      add_diagonal(rows, shares, sums);
      return;
    }
    for (std::size_t top = 0; top <= width_; top += tile) {
      add_corner(top, rows, shares, sums);
      for (std::size_t left = 0; left < top; left += tile) add_tile(top, left, rows, sums);
    }
  }

 private:
  void add_diagonal(std::size_t rows, const double* shares, ComponentSums& sums) const {
    for (std::size_t j = 0; j <= width_; ++j) {
      const Vector centre = hn::Set(d, centres_[j]);
      Group deviations = same(0);
      Group products = same(0);
      for (std::size_t i = 0; i < rows; i += group * lanes) {
        const Group x = load(columns_[j] + i);
        const Group weighted = each([&](std::size_t v) HWY_ATTR {
          return hn::Mul(load(shares + i)[v], hn::Sub(x[v], centre));
        });
        deviations =
            each([&](std::size_t v) HWY_ATTR { return hn::Add(deviations[v], weighted[v]); });
        products = multiply_add(weighted, x, products);
      }
      sums.row(j)[0] += sum_of(folded(deviations));
      sums.row(j)[1] += sum_of(folded(products));
    }
  }

  /// The tile on the diagonal. It leaves r (x - m) in `weighted_`, for the tiles to its left.
  void add_corner(std::size_t top, std::size_t rows, const double* shares, ComponentSums& sums) {
    const std::array columns = {columns_[top], columns_[top + 1], columns_[top + 2]};
    const std::array centres = {centres_[top], centres_[top + 1], centres_[top + 2]};
    double* weighted = weighted_.data();
    Tile products = zero_tile();
    for (std::size_t i = 0; i < rows; i += lanes) {
      const Vector share = hn::Load(d, shares + i);
      std::array<Vector, tile> x;
      for (std::size_t a = 0; a < tile; ++a) {
        x[a] = hn::Load(d, columns[a] + i);
        const Vector factor = hn::Mul(share, hn::Sub(x[a], hn::Set(d, centres[a])));
        hn::Store(factor, d, weighted + a * chunk_rows + i);
        for (std::size_t b = 0; b <= a; ++b)
          products[a][b] = hn::MulAdd(factor, x[b], products[a][b]);
      }
    }
    for (std::size_t a = 0; a < tile; ++a) {
      for (std::size_t b = 0; b <= a; ++b) sums.row(top + a)[top + b] += sum_of(products[a][b]);
    }
  }

  void add_tile(std::size_t top, std::size_t left, std::size_t rows, ComponentSums& sums) const {
    Tile products = zero_tile();
    for (std::size_t i = 0; i < rows; i += lanes) {
      for (std::size_t a = 0; a < tile; ++a) {
        const Vector factor = hn::Load(d, &weighted_[a * chunk_rows + i]);
        for (std::size_t b = 0; b < tile; ++b) {
          products[a][b] = hn::MulAdd(factor, hn::Load(d, columns_[left + b] + i), products[a][b]);
        }
      }
    }
    for (std::size_t a = 0; a < tile; ++a) {
      for (std::size_t b = 0; b < tile; ++b) sums.row(top + a)[left + b] += sum_of(products[a][b]);
    }
  }

  static Vector folded(const Group& values) {
    return hn::Add(hn::Add(values[0], values[1]), hn::Add(values[2], values[3]));
  }

  std::size_t width_;
  Buffer<double> ones_;
  Buffer<double> weighted_;
  /// (1, x) and (0, m), filled up to whole tiles.
  std::vector<const double*> columns_;
  std::vector<double> centres_;
};

void trim(const double* logs, double least_log, std::size_t rows, double* shares) {
  for (std::size_t i = 0; i < rows; i += lanes) {
    const auto is_unlikely = hn::Lt(hn::Load(d, logs + i), hn::Set(d, least_log));
    hn::Store(hn::IfThenZeroElse(is_unlikely, hn::Load(d, shares + i)), d, shares + i);
  }
}

EmSums sum_chunks(const StandardRows& points, const Gaussians& gaussians, double least_log,
                  std::size_t begin, std::size_t end) {
  const std::size_t width = points.width();
  EmSums sums{.components = {gaussians.size(), ComponentSums(width, gaussians.is_diagonal())}};
  Buffer<double> shares(gaussians.size() * chunk_rows);
  Buffer<double> logs(chunk_rows);
  Accumulator accumulator(width);
  Vector likelihood = hn::Zero(d);
  for (std::size_t index = begin; index < end; ++index) {
    const double* chunk = points.chunk(index);
    const std::size_t rows = points.rows_in(index);
    expect_chunk(gaussians, chunk, rows, shares.data(), logs.data());
    for (std::size_t i = 0; i < rows; i += lanes) {
      const Vector weights = hn::Load(d, chunk + width * chunk_rows + i);
      likelihood = hn::MulAdd(weights, hn::Load(d, &logs[i]), likelihood);
    }
    for (std::size_t k = 0; k < gaussians.size(); ++k) {
      if (least_log > -infinity) trim(logs.data(), least_log, rows, &shares[k * chunk_rows]);
      accumulator.add(gaussians.components()[k], chunk, rows, &shares[k * chunk_rows],
                      sums.components[k]);
    }
  }
  sums.log_likelihood = sum_of(likelihood);
  return sums;
}

}  // namespace mixture

using mixture::expect_chunk;
using mixture::sum_chunks;

}  // namespace densketch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace densketch {

HWY_EXPORT(expect_chunk);
HWY_EXPORT(sum_chunks);

ComponentSums::ComponentSums(std::size_t width, bool diagonal)
    : diagonal_(diagonal),
      stride_(diagonal ? 2 : round_up(width + 1, tile)),
      values_(stride_ * round_up(width + 1, tile)) {}

void ComponentSums::merge(const ComponentSums& other) {
  std::ranges::transform(values_, other.values_, values_.begin(), std::plus());
}

void expect(const Gaussians& gaussians, const double* chunk, std::size_t rows,
            double* responsibilities, double* logs) {
  HWY_DYNAMIC_DISPATCH(expect_chunk)(gaussians, chunk, rows, responsibilities, logs);
}

EmSums sums_of(const StandardRows& points, const Gaussians& gaussians, double least_log) {
  // Each slice keeps sums of its own, so a slice has a least size and there is a most of them.
  constexpr std::size_t least_chunks = 16;
  constexpr std::size_t most_slices = 128;
  std::vector<EmSums> slices = map_slices(
      points.chunks(), std::max(least_chunks, points.chunks() / most_slices),
      [&](std::size_t begin, std::size_t end) {
        return HWY_DYNAMIC_DISPATCH(sum_chunks)(points, gaussians, least_log, begin, end);
      });
  EmSums total = std::move(slices[0]);
  for (const EmSums& slice : std::span(slices).subspan(1)) {
    total.log_likelihood += slice.log_likelihood;
    for (std::size_t k = 0; k < gaussians.size(); ++k) {
      total.components[k].merge(slice.components[k]);
    }
  }
  return total;
}

}  // namespace densketch
#endif
