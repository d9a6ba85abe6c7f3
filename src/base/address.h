#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace densketch {

/// An IP address. As a number, IPv4 is its 32 bits. A double has no room for IPv6, so such an
/// address stands for its /48 network, and is 2^48 plus its first 48 bits.
struct Address {
  static constexpr std::size_t ipv4_size = 4;
  static constexpr std::size_t ipv6_size = 16;
  static constexpr std::size_t kept_ipv6_size = 6;
  static constexpr std::string_view kept_ipv6_suffix = "/48";
  static constexpr double first_ipv6 = 0x1p48;

  /// In network order. IPv4 takes the first four.
  std::array<std::uint8_t, ipv6_size> bytes = {};
  /// 0 for no address.
  std::uint8_t size = 0;

  /// The address of the nearest whole number, if it has one.
  static std::optional<Address> of_number(double number);

  /// The big-endian number in some of the bytes.
  std::int64_t bits(std::size_t first, std::size_t count) const {
    std::int64_t value = 0;
    for (std::size_t i = first; i < first + count; ++i) value = value << 8 | bytes[i];
    return value;
  }

  double number() const {
    if (!is_ipv6()) return static_cast<double>(bits(0, ipv4_size));
    // A server that listens on both kinds logs its IPv4 clients as ::ffff:10.0.0.6.
    if (bits(0, 6) == 0 && bits(6, 6) == 0xffff) return static_cast<double>(bits(12, ipv4_size));
    return first_ipv6 + static_cast<double>(bits(0, kept_ipv6_size));
  }

  bool is_ipv6() const { return size == ipv6_size; }
  std::string text() const;
  auto operator<=>(const Address&) const = default;
};

}  // namespace densketch
