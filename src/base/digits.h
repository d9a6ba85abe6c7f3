#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

namespace densketch {

inline constexpr std::uint32_t least_of_nine_digits = 100'000'000;

/// Writes a number of up to eight digits, padded with zeros to `width`, and returns its end. It
/// needs room for eight. Unlike `to_chars`, it has no branches for ports and sizes to mispredict.
inline char* put_digits(char* at, std::uint32_t number, int width = 1) {
  // Each step splits every part in two, dividing by 100 or 10 through a reciprocal.
  const std::uint64_t fours = number / 10'000 | std::uint64_t{number % 10'000} << 32;
  const std::uint64_t hundreds = (fours * 10'486 >> 20) & 0x0000'007f'0000'007f;
  const std::uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
  const std::uint64_t tens = (twos * 103 >> 10) & 0x000f'000f'000f'000f;
  const std::uint64_t digits = tens | (twos - 10 * tens) << 8;

  const int zeros = std::countr_zero(digits | std::uint64_t{1} << 8 * (8 - width)) / 8;
  const std::uint64_t text = (digits + 0x3030'3030'3030'3030) >> 8 * zeros;
  std::memcpy(at, &text, sizeof text);
  return at + 8 - zeros;
}

}  // namespace densketch
