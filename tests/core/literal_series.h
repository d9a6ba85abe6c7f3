#pragma once

#include <cmath>
#include <cstddef>
#include <numbers>
#include <span>
#include <vector>

#include "base/numbers.h"
#include "estimate/series/threshold.h"

namespace densketch {

/// A function on [0, support), looked up in a table with `Wavelet::steps` entries a unit.
struct Tabulated {
  std::vector<double> values;

  double operator()(double x) const {
    const double step = x * Wavelet::steps;
    return step >= 0 && step < real(values.size()) ? values[static_cast<int>(step)] : 0;
  }
};

inline Tabulated phi_of(const Wavelet& wavelet) {
  Tabulated phi;
  for (std::size_t t = wavelet.support(); t-- > 0;) {
    for (std::size_t step = 0; step < Wavelet::steps; ++step) {
      phi.values.push_back(wavelet.translates_at(real(step))[t]);
    }
  }
  return phi;
}

/// By the two-scale relation.
inline Tabulated psi_of(const Wavelet& wavelet) {
  const Tabulated phi = phi_of(wavelet);
  Tabulated psi{std::vector<double>(phi.values.size())};
  for (std::size_t k = 0; k <= wavelet.support(); ++k) {
    const double tap = (k % 2 == 0 ? 1 : -1) * wavelet.filter()[wavelet.support() - k];
    for (std::size_t i = 0; i < psi.values.size(); ++i) {
      psi.values[i] += std::numbers::sqrt2 * tap * phi(2 * real(i) / Wavelet::steps - real(k));
    }
  }
  return psi;
}

/// The estimator as Caudle, Karlsson and Pyeatt write it, for rows in the unit cube: every
/// coefficient visits every row. The tests' oracle, and the benchmark's baseline.
struct LiteralSeries {
  struct Term {
    std::size_t level;
    /// Bit j is set if column j's factor is psi.
    std::size_t kind;
    std::vector<int> shifts;
    double height;
    double coefficient = 0;
  };

  /// Has every term whose support meets the cube, ordered by level, kind and shifts.
  explicit LiteralSeries(const Basis& basis)
      : phi(phi_of(basis.wavelet())), psi(psi_of(basis.wavelet())) {
    const std::size_t columns = basis.rank();
    const std::size_t coarsest = coarsest_level(basis.level);
    const auto support = static_cast<int>(basis.wavelet().support());
    for (std::size_t level = coarsest; level < basis.level; ++level) {
      const double height = std::pow(2.0, real(level * columns) / 2);
      for (std::size_t kind = level == coarsest ? 0 : 1; kind < 1U << columns; ++kind) {
        std::vector<int> shifts(columns, 1 - support);
        for (std::size_t j = columns; j > 0;) {
          terms.push_back({level, kind, shifts, height});
          for (j = columns; j > 0 && ++shifts[j - 1] == 1 << level; --j)
            shifts[j - 1] = 1 - support;
        }
      }
    }
  }

  /// Equations 3, 7 and 8.
  double function(const Term& term, std::span<const double> x) const {
    double product = term.height;
    for (std::size_t j = 0; j < x.size(); ++j) {
      const double u = (1 << term.level) * x[j] - term.shifts[j];
      product *= (term.kind >> j & 1) != 0 ? psi(u) : phi(u);
    }
    return product;
  }

  /// Equations 10 and 11, for a matrix stored row after row.
  void fit(std::span<const double> values, std::size_t columns) {
    rows = real(values.size()) / real(columns);
    for (Term& term : terms) {
      double sum = 0;
      for (std::size_t i = 0; i < values.size(); i += columns) {
        sum += function(term, values.subspan(i, columns));
      }
      term.coefficient = sum / rows;
    }
  }

  /// Equation 12.
  void update(std::span<const double> x) {
    for (Term& term : terms) {
      term.coefficient = rows / (rows + 1) * term.coefficient + function(term, x) / (rows + 1);
    }
    ++rows;
  }

  /// Equation 14.
  void threshold(bool soft) {
    std::vector<double*> details;
    for (Term& term : terms) {
      if (term.kind != 0) details.push_back(&term.coefficient);
    }
    const double count = real(details.size());
    double mean = 0;
    double variance = 0;
    for (const double* detail : details) mean += *detail / count;
    for (const double* detail : details) variance += std::pow(*detail - mean, 2) / count;
    const double least = std::sqrt(variance) * std::sqrt(2 * std::log(rows));
    for (double* detail : details) {
      if (std::abs(*detail) < least) {
        *detail = 0;
      } else if (soft) {
        *detail += *detail > 0 ? -least : least;
      }
    }
  }

  /// Equation 9.
  double pdf(std::span<const double> x) const {
    double sum = 0;
    for (const Term& term : terms) sum += term.coefficient * function(term, x);
    return sum;
  }

  Tabulated phi;
  Tabulated psi;
  std::vector<Term> terms;
  double rows = 0;
};

}  // namespace densketch
