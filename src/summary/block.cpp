#include "summary/block.h"

#include <cstdint>
#include <cstring>

#include "base/bits.h"
#include "base/numbers.h"

namespace densketch {
namespace {

const char* address_of(const Column& column, std::size_t row) {
  return static_cast<const char*>(column.data) + static_cast<std::ptrdiff_t>(row) * column.stride;
}

/// Calls `work` with a value of the column's type.
template <class Work>
void with_type(const Column& column, Work work) {
  switch (column.type) {
    case Type::float64:
      return work(double{});
    case Type::float32:
      return work(float{});
    case Type::int8:
      return work(std::int8_t{});
    case Type::int16:
      return work(std::int16_t{});
    case Type::int32:
      return work(std::int32_t{});
    case Type::int64:
      return work(std::int64_t{});
    case Type::uint8:
      return work(std::uint8_t{});
    case Type::uint16:
      return work(std::uint16_t{});
    case Type::uint32:
      return work(std::uint32_t{});
    case Type::uint64:
      return work(std::uint64_t{});
  }
}

/// Converts `count` rows, of which `row_at(i)` is the i-th.
template <class RowAt>
void convert_rows(const Column& column, std::size_t count, RowAt row_at, double* out) {
  with_type(column, [&](auto value) {
    const auto copy = [&, data = static_cast<const char*>(column.data)](std::ptrdiff_t stride) {
#pragma GCC unroll 4
      for (std::size_t i = 0; i < count; ++i) {
        decltype(value) read;
        std::memcpy(&read, data + static_cast<std::ptrdiff_t>(row_at(i)) * stride, sizeof read);
        out[i] = static_cast<double>(read);
      }
    };
    // A stride that is known at compile time lets the loop be vectorised.
    column.stride == sizeof value ? copy(sizeof value) : copy(column.stride);
  });
  if (column.validity == nullptr) return;
  for (std::size_t i = 0; i < count; ++i) {
    if (!bit_at(column.validity, column.validity_offset + row_at(i))) out[i] = not_a_number;
  }
}

/// A little more than a block, so that the same row of two columns shares no cache set.
constexpr std::size_t scratch_pitch = block_rows + 8;

/// Whether the batch is a matrix that is stored row after row, with several cache lines to a row.
bool has_long_rows(const Batch& batch) {
  const auto is_like_first = [&](const Column& column) {
    return column.type == batch.columns[0].type && column.stride == batch.columns[0].stride &&
           column.stride >= 64 && column.validity == nullptr;
  };
  return batch.columns.size() >= 8 && std::ranges::all_of(batch.columns, is_like_first);
}

/// Converts such a matrix a few rows at a time. Going down whole columns would load each cache line
/// once for every value in it.
void convert_by_tiles(std::span<const Column> columns, std::size_t first, std::size_t count,
                      double* out) {
  constexpr std::size_t tile = 8;
  const std::ptrdiff_t stride = columns[0].stride;
  with_type(columns[0], [&](auto value) {
    for (std::size_t row = 0; row < count; row += tile) {
      for (std::size_t j = 0; j < columns.size(); ++j) {
        const char* source = address_of(columns[j], first + row);
        __builtin_prefetch(source + static_cast<std::ptrdiff_t>(3 * tile + j % tile) * stride);
        for (std::size_t i = 0; i < tile; ++i, source += stride) {
          decltype(value) read;
          std::memcpy(&read, source, sizeof read);
          out[j * scratch_pitch + row + i] = static_cast<double>(read);
        }
      }
    }
  });
}

const double* view(const Column& column, std::size_t first, std::size_t count, double* scratch) {
  const char* source = address_of(column, first);
  if (column.type == Type::float64 && column.stride == sizeof(double) &&
      column.validity == nullptr && count % max_lanes == 0 &&
      reinterpret_cast<std::uintptr_t>(source) % alignof(double) == 0) {
    return reinterpret_cast<const double*>(source);
  }
  convert(column, first, count, scratch);
  std::fill(scratch + count, scratch + round_up(count, max_lanes), not_a_number);
  return scratch;
}

}  // namespace

Interval usable_values(const ColumnSpec& column) {
  return {std::max(column.bounds.low, -max_value), std::min(column.bounds.high, max_value)};
}

void convert(const Column& column, std::size_t first, std::size_t count, double* out) {
  convert_rows(column, count, [first](std::size_t i) { return first + i; }, out);
}

void convert(const Column& column, std::span<const std::size_t> rows, double* out) {
  convert_rows(column, rows.size(), [rows](std::size_t i) { return rows[i]; }, out);
}

double value_at(const Column& column, std::size_t row) {
  double value = 0;
  convert(column, row, 1, &value);
  return value;
}

Batch slice_of(const Batch& rows, std::size_t begin, std::size_t end) {
  Batch slice = rows;
  slice.rows = end - begin;
  const auto skip = [begin](Column& column) {
    column.data = address_of(column, begin);
    column.validity_offset += begin;
  };
  for (Column& column : slice.columns) skip(column);
  if (slice.weights) skip(*slice.weights);
  if (slice.times) skip(*slice.times);
  return slice;
}

BlockReader::BlockReader(const Batch& batch)
    : batch_(batch),
      has_long_rows_(has_long_rows(batch)),
      scratch_((batch.columns.size() + 1) * scratch_pitch) {
  block_.columns.resize(batch.columns.size());
  block_.upcoming.resize(batch.columns.size());
}

const Block& BlockReader::read(std::size_t first, std::size_t count) {
  block_.rows = count;
  double* scratch = scratch_.data();
  const bool is_tiled = has_long_rows_ && count % max_lanes == 0;
  if (is_tiled) convert_by_tiles(batch_.columns, first, count, scratch);
  for (std::size_t j = 0; j < batch_.columns.size(); ++j, scratch += scratch_pitch) {
    const Column& column = batch_.columns[j];
    block_.columns[j] = is_tiled ? scratch : view(column, first, count, scratch);
    const bool more = !is_tiled && first + count + block_rows <= batch_.rows;
    block_.upcoming[j].data = address_of(column, more ? first + count : first);
    block_.upcoming[j].stride = more ? column.stride : 0;
  }
  if (batch_.weights) block_.weights = view(*batch_.weights, first, count, scratch);
  return block_;
}

}  // namespace densketch
