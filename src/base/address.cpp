#include "base/address.h"

#include <arpa/inet.h>

#include <charconv>
#include <cmath>
#include <cstring>

namespace densketch {

std::optional<Address> Address::of_number(double number) {
  const double whole = std::round(number);
  const bool is_ipv6 = whole >= first_ipv6 && whole < 2 * first_ipv6;
  const bool is_ipv4 = whole >= 0 && whole < 0x1p32;
  if (!is_ipv6 && !is_ipv4) return std::nullopt;
  Address address{.size = static_cast<std::uint8_t>(is_ipv6 ? ipv6_size : ipv4_size)};
  auto bits = static_cast<std::uint64_t>(whole);
  bits <<= 8 * (sizeof bits - (is_ipv6 ? kept_ipv6_size : ipv4_size));
  bits = __builtin_bswap64(bits);
  std::memcpy(address.bytes.data(), &bits, sizeof bits);
  return address;
}

std::string Address::text() const {
  std::array<char, INET6_ADDRSTRLEN> text{};
  if (is_ipv6()) return ::inet_ntop(AF_INET6, bytes.data(), text.data(), text.size());
  // inet_ntop goes through printf, which takes ten times as long.
  char* end = text.data();
  for (std::size_t i = 0; i < ipv4_size; ++i) {
    end = std::to_chars(end, end + 3, bytes[i]).ptr;
    *end++ = '.';
  }
  return {text.data(), end - 1};
}

}  // namespace densketch
