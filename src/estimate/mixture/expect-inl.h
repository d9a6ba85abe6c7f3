// The E step for one chunk, compiled once for each CPU target. Each lane of a vector is a row.
#if defined(DENSKETCH_MIXTURE_EXPECT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DENSKETCH_MIXTURE_EXPECT_INL_H
#undef DENSKETCH_MIXTURE_EXPECT_INL_H
#else
#define DENSKETCH_MIXTURE_EXPECT_INL_H
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <numbers>

#include "estimate/mixture/gaussians.h"
#include "estimate/mixture/standard_rows.h"

HWY_BEFORE_NAMESPACE();
namespace densketch::HWY_NAMESPACE::mixture {
namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::ScalableTag<double>;
using Vector = hn::Vec<Doubles>;
inline constexpr Doubles d;
inline constexpr std::size_t lanes = hn::MaxLanes(d);

/// The E step takes this many vectors through each operation together, which hides its latency.
inline constexpr std::size_t group = 4;
using Group = std::array<Vector, group>;
static_assert(chunk_rows % (group * lanes) == 0);

/// The group whose v-th vector is `make(v)`.
template <class Make>
HWY_INLINE Group each(Make make) {
  return {make(0), make(1), make(2), make(3)};
}

HWY_INLINE Group same(double value) {
  return each([&](std::size_t) HWY_ATTR { return hn::Set(d, value); });
}

HWY_INLINE Group load(const double* from) {
  return each([&](std::size_t v) HWY_ATTR { return hn::Load(d, from + v * lanes); });
}

HWY_INLINE void store(const Group& values, double* to) {
  for (std::size_t v = 0; v < group; ++v) hn::Store(values[v], d, to + v * lanes);
}

/// a * b + c.
HWY_INLINE Group multiply_add(const Group& a, const Group& b, const Group& c) {
  return each([&](std::size_t v) HWY_ATTR { return hn::MulAdd(a[v], b[v], c[v]); });
}

/// exp(x) for x <= 0, to 11 digits, with far less work than Highway's general one. What would be
/// lost in a sum with 1 is exactly 0, so that a far row cannot pull on a component at all.
HWY_INLINE Vector share_of(Vector x) {
  constexpr double negligible = -30;
  // Adding this rounds to a whole number n, and leaves the exponent of 2^n in the lowest bits.
  const Vector rounder = hn::Set(d, 0x1.8p52 + 1023);
  const Vector rounded = hn::MulAdd(x, hn::Set(d, std::numbers::log2e), rounder);
  const auto power = hn::ShiftLeft<52>(hn::BitCast(hn::RebindToUnsigned<Doubles>(), rounded));
  const Vector rest = hn::NegMulAdd(hn::Sub(rounded, rounder), hn::Set(d, std::numbers::ln2), x);

  // Taylor's series, in Estrin's order, whose steps need not wait for one another.
  const auto terms = [&](double factorial, double next_factorial) HWY_ATTR {
    return hn::MulAdd(rest, hn::Set(d, 1 / next_factorial), hn::Set(d, 1 / factorial));
  };
  const Vector square = hn::Mul(rest, rest);
  const Vector fourth = hn::Mul(square, square);
  const Vector low = hn::MulAdd(terms(2, 6), square, hn::Add(rest, hn::Set(d, 1.0)));
  const Vector middle = hn::MulAdd(terms(720, 5040), square, terms(24, 120));
  const Vector series = hn::MulAdd(hn::MulAdd(terms(40320, 362880), fourth, middle), fourth, low);
  return hn::IfThenZeroElse(hn::Lt(x, hn::Set(d, negligible)),
                            hn::Mul(series, hn::BitCast(d, power)));
}

/// Squared Mahalanobis distances of the rows that start at `x`.
HWY_INLINE Group diagonal_distances(const Whitener& whitener, std::size_t width, const double* x) {
  Group squares = same(0);
  for (std::size_t j = 0; j < width; ++j) {
    const Group z =
        multiply_add(same(whitener.matrix[j]), load(x + j * chunk_rows), same(whitener.shift[j]));
    squares = multiply_add(z, z, squares);
  }
  return squares;
}

HWY_INLINE Group full_distances(const Whitener& whitener, std::size_t width, const double* x) {
  Group squares = same(0);
  // Two rows of the matrix at a time, so that each value loaded is used twice.
  for (std::size_t row = 0; row < width; row += 2) {
    const double* entries = &whitener.matrix[row * width];
    Group upper = same(whitener.shift[row]);
    Group lower = same(whitener.shift[row + 1]);
    for (std::size_t j = 0; j <= row; ++j) {
      const Vector above = hn::Set(d, entries[j]);
      const Vector below = hn::Set(d, entries[width + j]);
      for (std::size_t v = 0; v < group; ++v) {
        const Vector values = hn::Load(d, x + j * chunk_rows + v * lanes);
        upper[v] = hn::MulAdd(above, values, upper[v]);
        lower[v] = hn::MulAdd(below, values, lower[v]);
      }
    }
    squares = multiply_add(upper, upper, squares);
    if (row + 1 == width) break;
    lower = multiply_add(same(entries[width + row + 1]), load(x + (row + 1) * chunk_rows), lower);
    squares = multiply_add(lower, lower, squares);
  }
  return squares;
}

/// Turns each component's log term into its share of the row's weight, and gives their log sum.
HWY_INLINE void normalise(std::size_t components, const double* weights, double* terms,
                          double* logs) {
  const double* end = terms + components * chunk_rows;
  Group top = load(terms);
  for (const double* term = terms + chunk_rows; term < end; term += chunk_rows) {
    top = each([&](std::size_t v) HWY_ATTR { return hn::Max(top[v], load(term)[v]); });
  }
  Group total = same(0);
  for (double* term = terms; term < end; term += chunk_rows) {
    const Group shares =
        each([&](std::size_t v) HWY_ATTR { return share_of(hn::Sub(load(term)[v], top[v])); });
    total = each([&](std::size_t v) HWY_ATTR { return hn::Add(total[v], shares[v]); });
    store(shares, term);
  }
  const Group factor =
      each([&](std::size_t v) HWY_ATTR { return hn::Div(load(weights)[v], total[v]); });
  for (double* term = terms; term < end; term += chunk_rows) {
    store(each([&](std::size_t v) HWY_ATTR { return hn::Mul(load(term)[v], factor[v]); }), term);
  }
  store(each([&](std::size_t v) HWY_ATTR { return hn::Add(top[v], hn::Log(d, total[v])); }), logs);
}

/// See `expect` in kernels.h.
inline void expect_chunk(const Gaussians& gaussians, const double* chunk, std::size_t rows,
                         double* responsibilities, double* logs) {
  const std::size_t width = gaussians.width();
  const bool diagonal = gaussians.is_diagonal();
  for (std::size_t k = 0; k < gaussians.size(); ++k) {
    const Whitener& whitener = gaussians.whitener(k);
    for (std::size_t i = 0; i < rows; i += group * lanes) {
      const Group squares = diagonal ? diagonal_distances(whitener, width, chunk + i)
                                     : full_distances(whitener, width, chunk + i);
      store(multiply_add(squares, same(-0.5), same(whitener.log_peak)),
            responsibilities + k * chunk_rows + i);
    }
  }
  for (std::size_t i = 0; i < rows; i += group * lanes) {
    normalise(gaussians.size(), chunk + width * chunk_rows + i, responsibilities + i, logs + i);
  }
}

}  // namespace densketch::HWY_NAMESPACE::mixture
HWY_AFTER_NAMESPACE();

#endif
