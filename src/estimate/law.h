#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "base/lazy.h"
#include "estimate/chances.h"
#include "estimate/marginal.h"

// A law is the density of a model's columns together: `Independent`, `Joint`, `MixtureLaw` or
// `Series`. Each is written in terms of a one-column density for each column, its bases, which the
// model keeps. A law is continuous: it takes a point mass for a narrow box, and a whole number for
// the step around it. Each has the members below, but `Series` has only the first.
//
//   evaluate(bases, points, scale, out)    the density
//   masses(bases, edges, out)              the mass in each cell of a grid
//   drawer(bases)                          a `Drawer`
//   marginal(bases, columns)               a law on those columns' bases, if there is a closed form
//   conditional(bases, restrictions)       a `Conditioned`, if there is a closed form

namespace densketch {

using Bases = std::span<const Marginal>;

/// A `Condition` on a law's continuous scale. A list of them is in order of column.
struct Restriction {
  std::size_t column = 0;
  Interval values = {};
  /// Whether it stands for one value, which is then at its middle.
  bool is_single = false;

  double middle() const { return values.low + values.width() / 2; }
};

/// The columns, of `rank`, that none of these restrictions or conditions is about.
template <class Given>
std::vector<std::size_t> free_columns(std::span<const Given> givens, std::size_t rank) {
  std::vector<std::size_t> columns;
  for (std::size_t j = 0; j < rank; ++j) {
    if (std::ranges::count(givens, j, &Given::column) == 0) columns.push_back(j);
  }
  return columns;
}

[[noreturn]] void throw_impossible_conditions();

template <class Law>
struct Conditioned {
  Law law;
  std::vector<Marginal> bases;
  /// The distribution of each column by itself.
  std::vector<Lazy<Marginal>> marginals;
};

/// Draws a block of rows. A row's lead is a uniform number, which decides as much of it as one
/// number can, so that evenly spaced leads give an even sample. Threads may call it together.
using Drawer = std::function<void(const double* leads, Chances& chances, DrawnBlock block)>;

/// Calls `evaluate(block, out)` for each block of the points, in parallel.
void evaluate_blocks(const Batch& points, double* out,
                     const std::function<void(const Block&, double*)>& evaluate);

/// Multiplies densities by factors on the same scale.
void multiply(double* densities, const double* factors, std::size_t count, Scale scale);

/// Whether these edges make one cell of the whole line.
inline bool is_everything(std::span<const double> edges) {
  return edges.size() == 2 && edges[0] == -infinity && edges[1] == infinity;
}

/// The cells between the edges of the dimensions from `first` on.
std::size_t cells_of(const Axes& edges, std::size_t first = 0);

template <class T>
std::vector<T> picked(std::span<const T> items, std::span<const std::size_t> places) {
  std::vector<T> some;
  some.reserve(places.size());
  for (const std::size_t place : places) some.push_back(items[place]);
  return some;
}

}  // namespace densketch
