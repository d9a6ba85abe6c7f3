#include "analysis/change/counts.h"

#include <algorithm>
#include <cmath>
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

}  // namespace

Counts::Counts(const Layout& layout)
    : cells(layout.cells(), 0), missing(layout.rulers().size()), values(missing.size()) {}

void Counts::merge(const Counts& other, double kept) {
  rows = kept * rows + other.rows;
  pace = {kept * pace.rows + other.pace.rows, kept * pace.seconds + other.pace.seconds,
          other.pace.error};
  // Faded counts are dropped before they become subnormal, which is slow.
  const auto share = static_cast<float>(kept);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const float faded = share * cells[i];
    cells[i] = static_cast<float>(faded > 1e-6F) * faded + other.cells[i];
  }
  for (std::size_t j = 0; j < values.size(); ++j) {
    missing[j] = kept * missing[j] + other.missing[j];
    values[j].scale(kept);
    values[j].merge(other.values[j]);
  }
}

void Counts::forget(const Layout& layout, std::size_t column) {
  for (const Panel& panel : layout.panels()) {
    if (panel.involves(column) && panel.kind != Panel::Kind::hashes)
      std::ranges::fill(of(panel), 0);
  }
}

bool Counts::fits(const Layout& layout) const {
  return cells.size() == layout.cells() && missing.size() == layout.rulers().size() &&
         values.size() == missing.size();
}

Counter::Counter(const Layout& layout)
    : cells_(layout.cells() + layout.panels().size()), values_(layout.rulers().size()) {}

bool Counter::fits(const Layout& layout) const {
  return cells_.size() == layout.cells() + layout.panels().size() &&
         values_.size() == layout.rulers().size();
}

void Counter::add(const Layout& layout, const Batch& rows) {
  const std::span<const Ruler> rulers = layout.rulers();
  dealt_.resize(rulers.size() * chunk_rows);
  for (std::size_t first = 0; first < rows.rows; first += chunk_rows) {
    const Batch chunk = slice(rows, first, std::min(chunk_rows, rows.rows - first));
    const std::size_t blocks = round_up(chunk.rows, block_rows) / block_rows;
    const bool is_small = chunk.rows * rulers.size() < parallel_values;
    for_ranges(blocks, is_small ? blocks : 1, [&](std::size_t begin, std::size_t end) {
      const auto deal = [&](const Block& block, std::size_t row) {
        for (std::size_t j = 0; j < rulers.size(); ++j) {
          rulers[j].deal(block.columns[j], block.rows, &dealt_[j * chunk_rows + row]);
        }
      };
      BlockReader(chunk).for_each(begin * block_rows, std::min(chunk.rows, end * block_rows), deal);
    });
    const std::size_t panels = layout.panels().size();
    for_ranges(panels, is_small ? panels : 1, [&](std::size_t begin, std::size_t end) {
      for (std::size_t k = begin; k < end; ++k) {
        const Panel::Kind kind = layout.panels()[k].kind;
        if (kind != Panel::Kind::hashes) add_to(layout, k, chunk.rows);
        if (kind != Panel::Kind::pair) add_values(layout, k, chunk);
      }
    });
    rows_ += chunk.rows;
  }
}

void Counter::add_to(const Layout& layout, std::size_t index, std::size_t count) {
  const Panel& panel = layout.panels()[index];
  std::uint32_t* cells = &cells_[panel.offset + index];
  const Cell* first = &dealt_[panel.first * chunk_rows];
  const Cell* second = &dealt_[panel.second * chunk_rows];
  if (panel.kind == Panel::Kind::column) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) ++cells[first[i]];
    return;
  }
  BlockArray<Cell> joint;
  for (std::size_t start = 0; start < count; start += block_rows) {
    const std::size_t size = std::min(block_rows, count - start);
    for (std::size_t i = 0; i < size; ++i) {
      constexpr int coarser = column_levels - pair_levels;
      const Cell a = first[start + i];
      const Cell b = second[start + i];
      const auto cell = static_cast<Cell>((a >> coarser << pair_levels) | (b >> coarser));
      joint[i] = (a | b) >= Ruler::none ? Cell{pair_cells * pair_cells} : cell;
    }
#pragma GCC unroll 4
    for (std::size_t i = 0; i < size; ++i) ++cells[joint[i]];
  }
}

void Counter::add_values(const Layout& layout, std::size_t index, const Batch& rows) {
  const Panel& panel = layout.panels()[index];
  const Ruler& ruler = layout.rulers()[panel.first];
  const Cell* dealt = &dealt_[panel.first * chunk_rows];
  const bool is_hashed = panel.kind == Panel::Kind::hashes;
  const std::size_t stride = is_hashed || ruler.has_repeats() ? 1 : sparse_stride;
  const std::size_t skipped = (stride - rows_ % stride) % stride;
  BlockArray<std::size_t> picked;
  BlockArray<double> values;
  for (std::size_t row = skipped; row < rows.rows;) {
    std::size_t size = 0;
    for (; row < rows.rows && size < block_rows; row += stride) {
      picked[size] = row;
      size += dealt[row] != Ruler::none ? 1 : 0;
    }
    convert(rows.columns[panel.first], std::span(picked).first(size), values.data());
    for (const double value : std::span(values).first(size)) {
      if (is_hashed) {
        ++cells_[panel.offset + index + hash_of(value, hash_levels)];
      } else {
        values_[panel.first].add(value);
      }
    }
  }
}

Counts Counter::take(const Layout& layout) {
  Counts counts;
  counts.rows = real(std::exchange(rows_, 0));
  counts.values = std::exchange(values_, std::vector<Frequent>(values_.size()));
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

Batch slice(const Batch& rows, std::size_t first, std::size_t count) {
  Batch part{.rows = count, .columns = rows.columns};
  part.times = rows.times;
  const auto skip = [&](Column& column) {
    column.data =
        static_cast<const char*>(column.data) + static_cast<std::ptrdiff_t>(first) * column.stride;
    column.validity_offset += first;
  };
  std::ranges::for_each(part.columns, skip);
  if (part.times) skip(*part.times);
  return part;
}

}  // namespace densketch::change
