#include "analysis/change/counter.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/threads.h"

namespace densketch::change {
namespace {

/// Rows are counted this many at a time, one panel after another, so that a panel's cells and its
/// rows' stay in the nearest caches.
constexpr std::size_t chunk_rows = 32 * block_rows;
/// Fewer values than this are not worth a second thread.
constexpr std::size_t parallel_values = 16'384;
/// Looking up a value that never repeats is slow. Where none did, one row in so many is enough to
/// name a value that takes over.
constexpr std::size_t sparse_stride = 13;

void tick(const Cell* places, std::size_t count, std::uint32_t* cells) {
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) ++cells[places[i]];
}

}  // namespace

Counter::Counter(const Layout& layout)
    : cells_(layout.cells() + layout.panels().size()), values_(layout.rulers().size()) {}

bool Counter::fits(const Layout& layout) const {
  return cells_.size() == layout.cells() + layout.panels().size() &&
         values_.size() == layout.rulers().size();
}

void Counter::add(const Layout& layout, const Batch& rows) {
  const std::span<const Ruler> rulers = layout.rulers();
  dealt_.resize(rulers.size() * chunk_rows);
  banded_.resize(dealt_.size());
  for (std::size_t first = 0; first < rows.rows; first += chunk_rows) {
    const Batch chunk = slice_of(rows, first, std::min(first + chunk_rows, rows.rows));
    const std::size_t blocks = round_up(chunk.rows, block_rows) / block_rows;
    const bool is_small = chunk.rows * rulers.size() < parallel_values;
    for_ranges(blocks, is_small ? blocks : 1, [&](std::size_t begin, std::size_t end) {
      const auto deal = [&](const Block& block, std::size_t row) {
        for (std::size_t j = 0; j < rulers.size(); ++j) {
          Cell* cells = &dealt_[j * chunk_rows + row];
          rulers[j].deal(block.columns[j], block.rows, cells);
          std::transform(cells, cells + block.rows, &banded_[j * chunk_rows + row],
                         [&](Cell cell) { return rulers[j].band_of(cell); });
        }
      };
      BlockReader(chunk).for_each(begin * block_rows, std::min(chunk.rows, end * block_rows), deal);
    });
    const std::size_t panels = layout.panels().size();
    for_ranges(panels, is_small ? panels : 1, [&](std::size_t begin, std::size_t end) {
      for (std::size_t k = begin; k < end; ++k) add_to(layout, k, chunk);
    });
    rows_ += chunk.rows;
  }
}

template <class Visit>
void Counter::for_values(const Batch& rows, std::size_t column, std::size_t stride,
                         Visit visit) const {
  const Cell* dealt = &dealt_[column * chunk_rows];
  BlockArray<std::size_t> picked;
  BlockArray<double> values;
  for (std::size_t row = (stride - rows_ % stride) % stride; row < rows.rows;) {
    std::size_t size = 0;
    for (; row < rows.rows && size < block_rows; row += stride) {
      picked[size] = row;
      size += dealt[row] != Ruler::none ? 1 : 0;
    }
    convert(rows.columns[column], std::span(picked).first(size), values.data());
    std::ranges::for_each(std::span(values).first(size), visit);
  }
}

void Counter::add_to(const Layout& layout, std::size_t index, const Batch& rows) {
  const Panel& panel = layout.panels()[index];
  const std::size_t column = panel.first;
  std::uint32_t* cells = &cells_[panel.offset + index];
  switch (panel.kind) {
    case Panel::Kind::column:
      tick(&dealt_[column * chunk_rows], rows.rows, cells);
      return for_values(rows, column, layout.rulers()[column].has_repeats() ? 1 : sparse_stride,
                        [&](double value) { values_[column].add(value); });
    case Panel::Kind::hashes:
      return for_values(rows, column, 1,
                        [&](double value) { ++cells[hash_of(value, hash_levels)]; });
    case Panel::Kind::rows:
      return tick(cells_of_rows(layout, rows).data(), rows.rows, cells);
    case Panel::Kind::pair:
      return add_pairs(panel, rows.rows, cells);
  }
}

void Counter::add_pairs(const Panel& panel, std::size_t count, std::uint32_t* cells) const {
  const Cell* first = &banded_[panel.first * chunk_rows];
  const Cell* second = &banded_[panel.second * chunk_rows];
  const auto side = static_cast<Cell>(panel.side());
  const auto missing = static_cast<Cell>(panel.size());
  BlockArray<Cell> joint;
  for (std::size_t start = 0; start < count; start += block_rows) {
    const std::size_t size = std::min(block_rows, count - start);
    for (std::size_t i = 0; i < size; ++i) {
      const Cell a = first[start + i];
      const Cell b = second[start + i];
      joint[i] = std::max(a, b) == side ? missing : static_cast<Cell>(a * side + b);
    }
    tick(joint.data(), size, cells);
  }
}

Counts Counter::take(const Layout& layout) {
  Counts counts;
  counts.rows = real(std::exchange(rows_, 0));
  counts.values = std::exchange(values_, std::vector<Frequent>(values_.size()));
  for (std::size_t j = 0; j < values_.size(); ++j) {
    if (!layout.rulers()[j].has_repeats()) counts.values[j].drop_singles();
  }
  counts.cells.resize(layout.cells());
  for (std::size_t index = 0; index < layout.panels().size(); ++index) {
    const Panel& panel = layout.panels()[index];
    const std::uint32_t* cells = &cells_[panel.offset + index];
    std::transform(cells, cells + panel.size(), counts.of(panel).begin(), [](std::uint32_t count) {
      return static_cast<float>(static_cast<std::int32_t>(count));
    });
    if (panel.kind == Panel::Kind::column) counts.missing.push_back(cells[Ruler::none]);
  }
  std::ranges::fill(cells_, 0);
  return counts;
}

Counts count(const Layout& layout, const Rows& rows) {
  Counter counter(layout);
  counter.add(layout, rows.batch());
  return counter.take(layout);
}

std::vector<Cell> cells_of_rows(const Layout& layout, const Batch& rows) {
  constexpr int hash_bits = 64;
  std::vector<Cell> cells(rows.rows);
  BlockArray<double> values;
  for (std::size_t first = 0; first < rows.rows; first += block_rows) {
    const std::size_t count = std::min(block_rows, rows.rows - first);
    BlockArray<std::uint64_t> hashes{};
    BlockArray<std::uint8_t> has_gap{};
    for (const std::size_t column : layout.hashed()) {
      const auto [low, high] = layout.rulers()[column].usable();
      convert(rows.columns[column], first, count, values.data());
      for (std::size_t i = 0; i < count; ++i) {
        hashes[i] = std::rotl(hashes[i], hash_levels + 1) + hash_of(values[i], hash_bits);
        has_gap[i] |= static_cast<std::uint8_t>(!(values[i] >= low)) |
                      static_cast<std::uint8_t>(values[i] > high);
      }
    }
    for (std::size_t i = 0; i < count; ++i) {
      const auto cell = static_cast<Cell>(hashes[i] >> (hash_bits - hash_levels));
      cells[first + i] = has_gap[i] != 0 ? Cell{1 << hash_levels} : cell;
    }
  }
  return cells;
}

}  // namespace densketch::change
