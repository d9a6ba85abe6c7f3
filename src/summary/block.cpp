#include "summary/block.h"

#include <cstdint>
#include <cstring>

#include "base/numbers.h"

namespace densketch {
namespace {

const char* address_of(const Column& column, std::size_t row) {
  return static_cast<const char*>(column.data) + static_cast<std::ptrdiff_t>(row) * column.stride;
}

template <class T>
void convert_as(const Column& column, std::size_t first, std::size_t count, double* out) {
  const auto copy = [&](std::ptrdiff_t stride) {
    const char* source = address_of(column, first);
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) {
      T value;
      std::memcpy(&value, source + static_cast<std::ptrdiff_t>(i) * stride, sizeof value);
      out[i] = static_cast<double>(value);
    }
  };
  // A stride that is known at compile time lets the loop be vectorised.
  column.stride == sizeof(T) ? copy(sizeof(T)) : copy(column.stride);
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
  // In the order of `Type`.
  static constexpr std::array converters = {convert_as<double>,        convert_as<float>,
                                            convert_as<std::int8_t>,   convert_as<std::int16_t>,
                                            convert_as<std::int32_t>,  convert_as<std::int64_t>,
                                            convert_as<std::uint8_t>,  convert_as<std::uint16_t>,
                                            convert_as<std::uint32_t>, convert_as<std::uint64_t>};
  converters.at(static_cast<std::size_t>(column.type))(column, first, count, out);
  if (column.validity == nullptr) return;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t bit = column.validity_offset + first + i;
    if ((column.validity[bit / 8] >> (bit % 8) & 1) == 0) out[i] = not_a_number;
  }
}

double value_at(const Column& column, std::size_t row) {
  double value = 0;
  convert(column, row, 1, &value);
  return value;
}

BlockReader::BlockReader(const Batch& batch)
    : batch_(batch), scratch_((batch.columns.size() + 1) * block_rows) {
  block_.columns.resize(batch.columns.size());
}

const Block& BlockReader::read(std::size_t first, std::size_t count) {
  block_.rows = count;
  double* scratch = scratch_.data();
  for (std::size_t j = 0; j < batch_.columns.size(); ++j, scratch += block_rows) {
    block_.columns[j] = view(batch_.columns[j], first, count, scratch);
  }
  if (batch_.weights) block_.weights = view(*batch_.weights, first, count, scratch);
  return block_;
}

}  // namespace densketch
