#pragma once

#include <cstddef>
#include <vector>

#include "base/numbers.h"
#include "estimate/mixture/gaussians.h"
#include "estimate/mixture/standard_rows.h"

namespace densketch {

/// The E step for a chunk laid out as in `StandardRows`. It fills `chunk_rows` values of `logs`
/// with log densities, and as many for each component with its share of each row's weight. All
/// three arrays are aligned as a `Buffer` is.
void expect(const Gaussians& gaussians, const double* chunk, std::size_t rows,
            double* responsibilities, double* logs);

/// One component's sums over the rows, with responsibilities r and its present mean m. They are
/// the lower triangle of  sum r (1, x - m) (1, x)',  or its first column and its diagonal. Taking
/// m from one factor is enough to keep the digits that x itself has.
class ComponentSums {
 public:
  /// The triangle is summed in square tiles of this side, which fit in 16 registers.
  static constexpr std::size_t tile = 3;

  ComponentSums(std::size_t width, bool diagonal);

  double weight() const { return at(0, 0); }
  /// sum r (x_a - m_a).
  double deviation(std::size_t a) const { return at(a + 1, 0); }
  /// sum r (x_a - m_a) x_b, for b <= a.
  double product(std::size_t a, std::size_t b) const { return at(a + 1, diagonal_ ? 1 : b + 1); }

  double* row(std::size_t index) { return &values_[index * stride_]; }
  void merge(const ComponentSums& other);

 private:
  double at(std::size_t row, std::size_t column) const { return values_[row * stride_ + column]; }

  bool diagonal_;
  std::size_t stride_;
  std::vector<double> values_;
};

/// All that an iteration of EM needs from the rows.
struct EmSums {
  double log_likelihood = 0;
  std::vector<ComponentSums> components = {};
};

/// One pass, with the E and M steps fused. The result does not depend on the thread count.
/// Rows with a log density below `least_log` add nothing to the components.
EmSums sums_of(const StandardRows& points, const Gaussians& gaussians,
               double least_log = -infinity);

}  // namespace densketch
