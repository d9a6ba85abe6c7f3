#include "analysis/anomaly/floods.h"

#include <cmath>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "analysis/anomaly/ranking.h"
#include "base/numbers.h"
#include "base/random.h"

namespace densketch::anomaly {
namespace {

/// A row is far if it is farther from the middle than this share of them.
constexpr double near_share = 0.7;
/// Rows are nearly equal if they share a cell of this side, in deviations.
constexpr double cell_side = 0.5;
/// The far rows of a cell keep at most this many times the weight of the typical far row's cell.
constexpr double most_crowding = 3;

}  // namespace

void damp_floods(Rows& rows) {
  std::vector<double> squares(rows.size());
  std::vector<std::uint64_t> cells(rows.size());
  for (const std::vector<double>& column : rows.columns) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      squares[i] += column[i] * column[i];
      const auto step = static_cast<std::int64_t>(std::floor(column[i] / cell_side));
      cells[i] = Random(cells[i], static_cast<std::uint64_t>(step)).bits();
    }
  }
  const double near = Ranking(squares, rows.weights).quantile(near_share);

  rows.weights.resize(rows.size(), 1.0);
  std::unordered_map<std::uint64_t, double> crowds;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (squares[i] > near) crowds[cells[i]] += rows.weights[i];
  }
  if (crowds.empty()) return;
  std::vector<double> crowding(rows.size(), not_a_number);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (squares[i] > near) crowding[i] = crowds[cells[i]];
  }
  const double most = most_crowding * Ranking(crowding, rows.weights).quantile(0.5);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (crowding[i] > most) rows.weights[i] *= most / crowding[i];
  }
}

}  // namespace densketch::anomaly
