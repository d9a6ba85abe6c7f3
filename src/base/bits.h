#pragma once

#include <cstddef>
#include <cstdint>

namespace densketch {

/// Of a bitmap such as Arrow's, which starts at the lowest bit of its first byte.
inline bool bit_at(const void* bits, std::size_t index) {
  return (static_cast<const std::uint8_t*>(bits)[index / 8] >> (index % 8) & 1) != 0;
}

}  // namespace densketch
