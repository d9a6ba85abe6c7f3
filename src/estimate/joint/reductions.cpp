// Marginals and conditionals of a joint density. Both sum its table along some dimensions.

#include <algorithm>
#include <numeric>

#include "estimate/joint/joint.h"

namespace densketch {
namespace {

/// Where an entry along one dimension is read from and added to, and with what weight.
struct Move {
  std::size_t from;
  std::size_t to;
  double weight;
};

void add_moved(const float* table, std::span<const std::vector<Move>> moves, double weight,
               double* out) {
  for (const Move move : moves[0]) {
    if (moves.size() == 1) {
      out[move.to] += weight * move.weight * table[move.from];
    } else {
      add_moved(table + move.from, moves.subspan(1), weight * move.weight, out + move.to);
    }
  }
}

}  // namespace

Joint Joint::summed(std::span<const Shares> shares, std::vector<Parts> parts,
                    std::span<const std::size_t> kept) const {
  Joint result;
  result.axes_ = picked<JointAxis>(axes_, kept);
  const Frame from = frame();
  const Frame to = result.frame();
  std::vector<std::vector<Move>> moves(rank());
  std::vector<std::vector<Move>> to_total(rank());
  for (std::size_t j = 0; j < rank(); ++j) {
    const auto place = static_cast<std::size_t>(std::ranges::find(kept, j) - kept.begin());
    if (parts[j].empty()) parts[j] = shares[j].within({});
    for (const auto [entry, share] : parts[j]) {
      to_total[j].push_back({entry * from.stride(j), 0, share});
    }
    if (place == kept.size()) moves[j] = to_total[j];
    for (std::size_t i = 0; place < kept.size() && i < from.dimensions[j].extent(); ++i) {
      moves[j].push_back({i * from.stride(j), i * to.stride(place), 1});
    }
  }
  double total = 0;
  add_moved(table_.data(), to_total, 1, &total);
  if (!(total > 0)) throw_impossible_conditions();
  std::vector<double> sums(to.size() + padding(to), 0.0);
  add_moved(table_.data(), moves, 1 / total, sums.data());
  result.table_.assign(sums.begin(), sums.end());
  return result;
}

std::optional<Joint> Joint::marginal(Bases bases, std::span<const std::size_t> columns) const {
  // A sheared column needs all those before it, in their order.
  for (std::size_t place = 0; place < columns.size(); ++place) {
    if (!is_sheared(columns[place])) continue;
    if (columns[place] != place) return std::nullopt;
    for (std::size_t j = 0; j < place; ++j) {
      if (columns[j] != j) return std::nullopt;
    }
  }
  return summed(shares(bases), std::vector<Parts>(rank()), columns);
}

std::optional<Conditioned<Joint>> Joint::conditional(
    Bases bases, std::span<const Restriction> restrictions) const {
  // A shear is a mere shift if every column before it is given a value.
  std::vector<double> values;
  for (const Restriction& given : restrictions) {
    if (given.column == values.size() && given.is_single) values.push_back(given.middle());
  }
  for (std::size_t j = values.size() + 1; j < rank(); ++j) {
    if (is_sheared(j)) return std::nullopt;
  }

  const std::vector<Shares> all = shares(bases);
  std::vector<Parts> parts(rank());
  for (const Restriction& given : restrictions) {
    const std::size_t j = given.column;
    const double shift = axes_[j].dimension().shift(values);
    if (given.values.width() > 0) {
      parts[j] = all[j].within({given.values.low - shift, given.values.high - shift});
    } else {
      parts[j] = axes_[j].parts_at(given.values.low - shift);
    }
    if (parts[j].empty()) throw_impossible_conditions();
  }
  const std::vector<std::size_t> kept = free_columns(restrictions, rank());
  Conditioned<Joint> result{summed(all, parts, kept), picked(bases, kept), {}};
  for (std::size_t j = 0; j < kept.size(); ++j) {
    JointAxis& axis = result.law.axes_[j];
    if (axis.residual() == nullptr) continue;
    const double shift = axis.dimension().shift(values);
    result.bases[j] = result.bases[j].with_curve(axis.residual()->shifted(shift));
    axis = axis.unsheared(shift);
  }

  const std::vector<Shares> left = result.law.shares(result.bases);
  for (std::size_t j = 0; j < kept.size(); ++j) {
    const Joint line = result.law.summed(left, std::vector<Parts>(kept.size()), {&j, 1});
    result.marginals.emplace_back([line, base = result.bases[j]] {
      return base.reweighted([&](Interval cell) {
        double ratio = 0;
        for (const auto [entry, share] : line.axes_[0].parts_at(cell.low / 2 + cell.high / 2)) {
          ratio += share * line.table_[entry];
        }
        return ratio;
      });
    });
  }
  return result;
}

}  // namespace densketch
