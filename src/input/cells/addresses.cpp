#include "input/cells/addresses.h"

#include <arpa/inet.h>

#include <algorithm>
#include <cmath>

#include "base/address.h"
#include "input/text.h"

namespace densketch::input {
namespace {

std::optional<Address> parse(std::string_view text) {
  const bool is_ipv6 = std::ranges::count(text, ':') >= 2;
  if (!is_ipv6 && std::ranges::count(text, '.') != 3) return std::nullopt;
  // A link-local address may name its interface, as in fe80::1%eth0.
  const std::string plain(is_ipv6 ? text.substr(0, text.find('%')) : text);
  Address address{.size =
                      static_cast<std::uint8_t>(is_ipv6 ? Address::ipv6_size : Address::ipv4_size)};
  const int family = is_ipv6 ? AF_INET6 : AF_INET;
  if (::inet_pton(family, plain.c_str(), address.bytes.data()) != 1) return std::nullopt;
  return address;
}

}  // namespace

std::optional<double> read_address(std::string_view text) {
  if (text.ends_with(Address::kept_ipv6_suffix) && text.find(':') != std::string_view::npos) {
    text.remove_suffix(Address::kept_ipv6_suffix.size());
  }
  const std::optional<Address> address = parse(text);
  return address ? std::optional(address->number()) : std::nullopt;
}

std::optional<Interval> read_network(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '/');
  if (parts.size() != 2) return std::nullopt;
  const std::optional<Address> address = parse(parts[0]);
  const std::optional<int> prefix = parsed<std::uint8_t>(parts[1]);
  if (!address || !prefix || *prefix > 8 * address->size) return std::nullopt;
  const int kept_bits = address->is_ipv6() ? 8 * Address::kept_ipv6_size : 32;
  const double size = std::ldexp(1, std::max(kept_bits - *prefix, 0));
  const double first = std::floor(address->number() / size) * size;
  return Interval{first, first + size - 1};
}

}  // namespace densketch::input
