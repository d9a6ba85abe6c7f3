#include "analysis/anomaly/model.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "analysis/anomaly/meter.h"
#include "base/numbers.h"
#include "base/threads.h"

namespace densketch {
namespace {

using anomaly::Meter;

/// The blocks that are worth a thread of their own.
constexpr std::size_t block_grain = 8;

/// Calls `visit(meter, block, first_row)` from several threads. The blocks are always the same
/// ones, so results do not depend on the thread count.
template <class Visit>
void for_blocks(const anomaly::Yardstick& yardstick, const Batch& rows, Visit visit) {
  const std::size_t blocks = (rows.rows + block_rows - 1) / block_rows;
  for_ranges(blocks, block_grain, [&](std::size_t begin, std::size_t end) {
    Meter meter(yardstick);
    BlockReader(rows).for_each(
        begin * block_rows, std::min(end * block_rows, rows.rows),
        [&](const Block& block, std::size_t first) { visit(meter, block, first); });
  });
}

}  // namespace

AnomalyModel::AnomalyModel(const Rows& sample, std::uint64_t seed) {
  std::vector<std::size_t> usable;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const auto has_value = [&](const auto& column) { return !std::isnan(column[i]); };
    if (std::ranges::any_of(sample.columns, has_value)) usable.push_back(i);
  }
  Rows rows(sample.columns.size());
  rows.append(sample.batch(), anomaly::spaced(usable, most_rows));
  anomaly::Shares shares;
  yardstick_ = anomaly::fit_yardstick(rows, seed, shares);
  references_ = anomaly::make_references({yardstick_, std::move(rows), std::move(shares)}, seed);
}

void AnomalyModel::score(const Batch& rows, double* out) const {
  for_blocks(yardstick_, rows, [&](Meter& meter, const Block& block, std::size_t first) {
    meter.read(block);
    for (const auto& [gaps, members] : meter.groups()) {
      if (gaps->size() < width()) {
        tail_for(references_, *gaps).score(members, meter.readings(), out + first);
      } else {
        for (const std::size_t i : members) out[first + i] = not_a_number;
      }
    }
  });
}

void AnomalyModel::blame(const Batch& rows, double* out) const {
  // Keeps the sum above 0 for a row that is as ordinary as can be. That of one with no value is 0.
  constexpr double least_part = 1e-30;
  for_blocks(yardstick_, rows, [&](Meter& meter, const Block& block, std::size_t first) {
    meter.split(block, out + first * width());
    for (const auto& [gaps, members] : meter.groups()) {
      for (const std::size_t i : members) {
        const std::span parts(out + (first + i) * width(), width());
        for (double& part : parts) part += least_part;
        for (const std::size_t j : *gaps) parts[j] = 0;
        const double total = std::reduce(parts.begin(), parts.end());
        const double scale = total > 0 ? 1 / total : not_a_number;
        for (double& part : parts) part *= scale;
      }
    }
  });
}

}  // namespace densketch
