#include "summary/budget.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "densketch/error.h"
#include "summary/axis.h"
#include "summary/pool.h"
#include "summary/ties.h"

namespace densketch {
namespace {

constexpr std::size_t most_pool_rows = 8192;
constexpr std::size_t most_pending_rows = 32768;
constexpr double least_pool_rows = 128;
constexpr double least_joint_extent = 14;

/// Nodes along a dimension for 2, 3 and 4 columns, from a number of rows on. None is a power of
/// two, whose strides would send a filter's taps to one cache set.
struct Tier {
  std::uint64_t rows;
  std::array<std::size_t, 3> nodes;
};
constexpr std::array<Tier, 6> tiers = {{{0, {72, 24, 14}},
                                        {512, {104, 36, 18}},
                                        {4096, {200, 52, 26}},
                                        {32768, {296, 66, 33}},
                                        {500'000, {520, 66, 33}},
                                        {20'000'000, {744, 92, 47}}}};

/// The pool keeps a key, a position and a weight with each row.
double bytes_per_pool_row(std::size_t columns) {
  return sizeof(double) * Pool::slack * real(columns + 3);
}

void require_memory(std::size_t memory, std::size_t columns, double least) {
  if (real(memory) >= least) return;
  throw Error("memory: " + std::to_string(memory) + " bytes are too few; " +
              std::to_string(columns) + (columns == 1 ? " column needs" : " columns need") +
              " at least " + std::to_string(std::lround(std::ceil(least / 1000))) + "kB");
}

}  // namespace

std::size_t pool_rows_within(std::size_t memory, std::size_t columns, std::size_t wanted) {
  require_memory(memory, columns, least_pool_rows * bytes_per_pool_row(columns));
  return std::min(wanted, static_cast<std::size_t>(real(memory) / bytes_per_pool_row(columns)));
}

Budget::Budget(std::size_t memory, std::size_t columns, Needs needs) : columns(columns) {
  // The joint grid may take half. Of the rest, the pending rows take half, and the pool and the
  // marginal grids a quarter each.
  const double width = real(columns);
  const double quarters = needs.joint_grid ? 8 : 4;
  const double per_quarter = sizeof(double) * quarters;
  const double per_pool_row = quarters * bytes_per_pool_row(columns);
  const double per_joint_entry = sizeof(double) * 2 * 1.1;  // With room for the padding.
  double least = least_pool_rows * per_pool_row;
  if (needs.joint_grid)
    least = std::max(least, per_joint_entry * std::pow(least_joint_extent, width));
  require_memory(memory, columns, least);

  const auto share = [&](double bytes_each, std::size_t most) {
    return static_cast<std::size_t>(std::min(real(memory) / bytes_each, real(most)));
  };
  pool_rows = share(per_pool_row, most_pool_rows);
  pending_rows = share(per_quarter / 2 * (width + 1), most_pending_rows);
  marginal_nodes = share(per_quarter * width, Axis::max_nodes + max_atoms + 1) - max_atoms - 1;
  if (needs.pool_rows > 0) {
    const std::size_t others =
        pending_rows * (columns + 1) + (marginal_nodes + max_atoms + 1) * columns;
    pool_rows = pool_rows_within(memory - others * sizeof(double), columns, needs.pool_rows);
  }
  if (!needs.joint_grid) return;
  const double entries = std::min(real(memory) / per_joint_entry, 1e9);
  const auto extent = static_cast<std::size_t>(std::pow(entries, 1 / width) + 1e-9);
  joint_slots = std::min(12 - 2 * columns, extent / 6);
  most_joint_nodes = extent - joint_slots;
}

std::size_t Budget::joint_nodes(std::uint64_t rows) const {
  const auto beyond = std::ranges::upper_bound(tiers, rows, {}, &Tier::rows);
  return std::min(std::prev(beyond)->nodes.at(columns - 2), most_joint_nodes);
}

}  // namespace densketch
