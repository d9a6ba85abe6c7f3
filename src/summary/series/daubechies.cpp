#include "summary/series/daubechies.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#include "base/numbers.h"

namespace densketch {
namespace {

/// The extra digits are lost again in expanding the roots.
using Complex = std::complex<long double>;

/// The roots of P(y), the sum over k < moments of C(moments - 1 + k, k) y^k, by the Durand-Kerner
/// iteration.
std::vector<Complex> daubechies_roots(std::size_t moments) {
  constexpr int rounds = 100;
  std::vector<long double> binomials = {1};
  std::vector<Complex> roots;
  for (std::size_t k = 1; k < moments; ++k) {
    binomials.push_back(binomials.back() * real(moments - 1 + k) / real(k));
    roots.push_back(std::polar(0.5L, static_cast<long double>(k)));
  }
  for (int round = 0; round < rounds; ++round) {
    for (Complex& root : roots) {
      Complex step = 0;
      for (std::size_t k = moments; k-- > 0;) step = step * root + binomials[k] / binomials.back();
      for (const Complex& other : roots) {
        if (&other != &root) step /= root - other;
      }
      root -= step;
    }
  }
  return roots;
}

bool is_real(Complex z) { return std::abs(z.imag()) < 1e-9L; }

/// Each root y gives the filter a zero at z or at 1 / z, where z + 1 / z = 2 - 4y. These are the
/// ones within the unit circle, with one standing for each conjugate pair.
std::vector<Complex> inner_zeros(std::size_t moments) {
  std::vector<Complex> zeros;
  for (const Complex& root : daubechies_roots(moments)) {
    const Complex mean = 1.0L - 2.0L * root;
    const Complex zero = mean + std::sqrt(mean * mean - 1.0L);
    if (is_real(root) || root.imag() > 0) zeros.push_back(std::abs(zero) < 1 ? zero : 1.0L / zero);
  }
  return zeros;
}

/// A zero at -1 for each moment, and the given ones with their conjugates.
std::vector<double> filter_with(std::size_t moments, const std::vector<Complex>& zeros) {
  std::vector<Complex> product = {std::numbers::sqrt2_v<long double>};
  const auto multiply = [&](Complex zero) {
    product.emplace_back(0);
    for (std::size_t k = product.size() - 1; k > 0; --k) product[k] -= zero * product[k - 1];
    for (Complex& tap : product) tap /= 1.0L - zero;
  };
  for (std::size_t k = 0; k < moments; ++k) multiply(-1);
  for (const Complex& zero : zeros) {
    multiply(zero);
    if (!is_real(zero)) multiply(std::conj(zero));
  }
  std::vector<double> taps(product.size());
  std::ranges::transform(product, taps.begin(),
                         [](Complex tap) { return static_cast<double>(tap.real()); });
  return taps;
}

/// The squared departure of the phase from a line, when the zeros whose bits are set in `outer` are
/// moved outside the circle. Moving one changes the sign of its share in the departure.
long double phase_error(const std::vector<Complex>& zeros, std::size_t outer) {
  constexpr int frequencies = 32;
  long double total = 0;
  for (int step = 1; step < frequencies; ++step) {
    const Complex delay = std::polar(1.0L, std::numbers::pi_v<long double> * step / frequencies);
    long double phase = 0;
    for (std::size_t i = 0; i < zeros.size(); ++i) {
      long double share = std::arg(1.0L - zeros[i] * delay);
      if (!is_real(zeros[i])) share += std::arg(1.0L - std::conj(zeros[i]) * delay);
      phase += (outer >> i & 1) != 0 ? -share : share;
    }
    total += phase * phase;
  }
  return total;
}

}  // namespace

std::vector<double> daubechies_filter(std::size_t moments) {
  return filter_with(moments, inner_zeros(moments));
}

std::vector<double> symlet_filter(std::size_t moments) {
  if (moments <= 3) return daubechies_filter(moments);
  std::vector<Complex> zeros = inner_zeros(moments);
  std::size_t best = 0;
  for (std::size_t outer = 1; outer < std::size_t{1} << zeros.size(); ++outer) {
    if (phase_error(zeros, outer) < phase_error(zeros, best)) best = outer;
  }
  for (std::size_t i = 0; i < zeros.size(); ++i) {
    if ((best >> i & 1) != 0) zeros[i] = 1.0L / zeros[i];
  }
  std::vector<double> taps = filter_with(moments, zeros);
  // The mirror image is as good. Take the one whose largest tap is in the second half.
  if (std::ranges::max_element(taps) - taps.begin() < std::ssize(taps) / 2) {
    std::ranges::reverse(taps);
  }
  return taps;
}

}  // namespace densketch
