#include "summary/shear.h"

#include <Eigen/Cholesky>
#include <algorithm>

#include <cmath>

#include "base/sort.h"
#include "summary/frame.h"
#include "summary/profile.h"

namespace densketch {
namespace {

/// A shear must narrow the column to this share of its effective width.
constexpr double worthwhile = 0.7;
/// The current choice stays until another is this much narrower.
constexpr double shear_patience = 1.15;
/// Fewer rows than this for each column would fit noise.
constexpr std::size_t least_rows = 24;
/// More rows than this would add time and no accuracy that the grid could use.
constexpr std::size_t most_rows = 2048;
/// Collinear columns leave nothing. Their residuals are given this share of the column's width.
constexpr double thinnest = 1e-5;

using Columns = std::span<const std::vector<double>>;

/// 1 for the values in the middle `share` of a sample, and 0 for the rest.
Eigen::ArrayXd middle_of(const Eigen::ArrayXd& values, double share) {
  std::vector<double> sorted(values.begin(), values.end());
  sort_values(sorted);
  const auto dropped = static_cast<std::size_t>((1 - share) / 2 * real(sorted.size()));
  return (values >= sorted[dropped] && values <= sorted[sorted.size() - 1 - dropped])
      .cast<double>();
}

/// Least squares of the last column on the others, over the rows that are `included`.
Eigen::VectorXd least_squares(const Eigen::MatrixXd& table, const Eigen::ArrayXd& included) {
  const Eigen::Index last = table.cols() - 1;
  Eigen::MatrixXd centred(table.rows(), table.cols());
  Eigen::VectorXd scales(table.cols());
  for (Eigen::Index j = 0; j <= last; ++j) {
    const double mean = (table.col(j).array() * included).sum() / included.sum();
    centred.col(j) = (table.col(j).array() - mean) * included;
    const double spread = centred.col(j).cwiseAbs().maxCoeff();
    scales[j] = spread > 1e-14 * std::abs(mean) ? spread : infinity;
    centred.col(j) /= scales[j];
  }
  Eigen::MatrixXd products = centred.transpose().lazyProduct(centred);
  products.diagonal().array() += 1e-10;  // The predictors may be collinear or constant.
  const Eigen::VectorXd slopes =
      products.topLeftCorner(last, last).llt().solve(products.col(last).head(last));
  return slopes.cwiseQuotient(scales.head(last)) * scales[last];
}

/// A regression that ignores outlying rows, and then those that fit worst.
std::vector<double> robust_slopes(Columns columns) {
  const std::size_t every = (columns[0].size() + most_rows - 1) / most_rows;
  const auto rows = static_cast<Eigen::Index>(columns[0].size() / every);
  const auto last = static_cast<Eigen::Index>(columns.size() - 1);
  Eigen::MatrixXd table(rows, last + 1);
  for (Eigen::Index j = 0; j <= last; ++j) {
    for (Eigen::Index i = 0; i < rows; ++i) table(i, j) = columns[j][i * every];
  }
  Eigen::ArrayXd inlying = Eigen::ArrayXd::Ones(rows);
  for (Eigen::Index j = 0; j < last; ++j) inlying *= middle_of(table.col(j), 0.96);
  Eigen::VectorXd slopes = Eigen::VectorXd::Zero(last);
  for (int round = 0; round < 3; ++round) {
    const Eigen::ArrayXd residuals = table.col(last) - table.leftCols(last).lazyProduct(slopes);
    slopes = least_squares(table, inlying * middle_of(residuals, 0.94));
    if (!slopes.allFinite()) return {};
  }
  return {slopes.begin(), slopes.end()};
}

/// Whether the shear widens the differences between rows that are about `distance` apart. A row of
/// round clusters narrows as a whole when it is sheared, but each is then tilted, and harder to
/// resolve.
bool tilts_locally(Columns columns, std::span<const double> multiples, double distance) {
  const std::size_t every = (columns[0].size() + most_rows - 1) / most_rows;
  std::vector<std::pair<double, double>> rows;
  for (std::size_t i = 0; i < columns[0].size(); i += every) {
    double shift = 0;
    for (std::size_t k = 0; k < multiples.size(); ++k) shift += multiples[k] * columns[k][i];
    rows.emplace_back(shift, columns.back()[i]);
  }
  std::ranges::sort(rows);
  double pairs = 0;
  double widened = 0;
  auto partner = rows.begin();
  for (const auto& [shift, value] : rows) {
    while (partner != rows.end() && partner->first < shift + distance) ++partner;
    if (partner == rows.end() || partner->first > shift + 2 * distance) continue;
    pairs += 1;
    widened += partner->second - value < (partner->first - shift) / 2 ? 1 : 0;
  }
  // Half of the pairs, and three standard errors more.
  return widened > pairs / 2 + 1.5 * std::sqrt(pairs);
}

Shear sheared(Columns columns, const std::vector<double>& multiples, double jitter) {
  Shear shear{multiples, columns.back()};
  std::vector<const double*> earlier;
  for (const auto& column : columns) earlier.push_back(column.data());
  std::vector<double>& residuals = shear.residuals;
  subtract_shear(multiples, earlier.data(), residuals.data(), residuals.size(), residuals.data());
  // The rank picks the jitter, so that it does not depend on the order of the rows.
  sort_values(residuals);
  if (jitter == 0) return shear;
  const Dither dither(0, 0);
  for (std::size_t i = 0; i < residuals.size(); ++i) residuals[i] += jitter * dither(i);
  sort_values(residuals);
  return shear;
}

}  // namespace

Shear fit_shear(Columns columns, const std::vector<double>* current) {
  Shear best = sheared(columns, {}, 0);
  if (columns[0].size() < least_rows * columns.size()) return best;
  // Rounded values have been spread, so these ties are point masses, which a shear would lose.
  if (!is_untied(best.residuals) && 2 * repeats_in(best.residuals).size() < best.residuals.size())
    return best;
  const double own_width = effective_width(best.residuals);
  const bool is_sheared = current != nullptr && !current->empty();
  double least_cost =
      worthwhile * own_width / (current != nullptr && !is_sheared ? shear_patience : 1);

  const auto consider = [&](const std::vector<double>& multiples, double favour) {
    if (multiples.empty()) return;
    Shear shear = sheared(columns, multiples, thinnest * own_width);
    const double cost = effective_width(shear.residuals) / favour;
    if (!(cost < least_cost)) return;
    // A quarter of the effective width is about one standard deviation.
    if (favour == 1 && tilts_locally(columns, multiples, cost / 4)) return;
    least_cost = cost;
    best = std::move(shear);
  };
  consider(robust_slopes(columns), 1);
  if (is_sheared) consider(*current, shear_patience);
  return best;
}

}  // namespace densketch
