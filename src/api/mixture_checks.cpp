#include "api/mixture_checks.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

#include "densketch/error.h"
#include "estimate/mixture/gaussians.h"
#include "summary/tally.h"

namespace densketch {
namespace {

/// How far from 1 the starting weights may sum: the rounding of float32.
constexpr double weight_tolerance = 1e-6;

void require(bool condition, const std::string& message) {
  if (!condition) throw Error(message);
}

void check_part(const std::string& name, const std::vector<double>& values, std::size_t wanted) {
  if (values.empty()) return;
  require(wanted > 0, "starting " + name + " need the number of components to be given");
  require(values.size() == wanted, "the starting " + name + " have " +
                                       std::to_string(values.size()) + " values, and need " +
                                       std::to_string(wanted));
  require(std::ranges::all_of(values, [](double value) { return std::isfinite(value); }),
          "the starting " + name + " must be finite");
}

}  // namespace

void check_options(const MixtureOptions& options, std::size_t columns) {
  require(columns > 0, "a mixture needs at least one column");
  require(options.max_components > 0, "a mixture needs at least one component");
  require(options.starts > 0, "a mixture needs at least one start");
  require(options.tolerance >= 0, "the tolerance must be 0 or more");
  require(options.ridge.value_or(0) >= 0, "the ridge on the variances must be 0 or more");

  const auto& [weights, means, covariances] = options.start;
  const std::size_t entries = is_diagonal(options.covariance) ? columns : columns * columns;
  check_part("weights", weights, options.components);
  check_part("means", means, options.components * columns);
  check_part("covariances", covariances, options.components * entries);
  require(weights.empty() ||
              (std::ranges::min(weights) >= 0 &&
               std::abs(std::reduce(weights.begin(), weights.end()) - 1) < weight_tolerance),
          "the starting weights must be 0 or more, and sum to 1");
}

double checked_weight(const Batch& rows, std::size_t columns) {
  require(rows.columns.size() == columns, "the rows have " + std::to_string(rows.columns.size()) +
                                              " columns, and the mixture has " +
                                              std::to_string(columns));
  const Tally tally = tally_of(rows, std::vector<ColumnSpec>(columns));
  for (std::size_t j = 0; j < columns; ++j) {
    if (tally.columns[j].present + tally.weightless == tally.seen) continue;
    throw Error("column " + std::to_string(j) +
                " has NaN, infinity or a value past 1e200; drop or fill those rows, or fit a "
                "density with method mixture, which allows gaps");
  }
  return tally.columns[0].weight;
}

}  // namespace densketch
