#include "input/packets/decoder.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <optional>

namespace densketch::input {
namespace {

using Bytes = std::string_view;

enum EtherType : std::uint16_t {
  /// Up to here the field is a length, as in IEEE 802.3.
  longest_frame = 1500,
  ipv4 = 0x0800,
  vlan = 0x8100,
  ipv6 = 0x86dd,
  mpls = 0x8847,
  pppoe = 0x8864,
  provider_vlan = 0x88a8,
  old_provider_vlan = 0x9100,
};

enum Protocol : std::uint8_t {
  hop_by_hop = 0,
  tcp = 6,
  udp = 17,
  dccp = 33,
  routing = 43,
  fragment = 44,
  authentication = 51,
  destination_options = 60,
  sctp = 132,
  udp_lite = 136,
};

std::uint8_t byte_at(Bytes bytes, std::size_t at) { return static_cast<std::uint8_t>(bytes[at]); }

std::uint16_t word_at(Bytes bytes, std::size_t at) {
  return static_cast<std::uint16_t>(byte_at(bytes, at) << 8 | byte_at(bytes, at + 1));
}

/// Empty if there are not so many.
Bytes after(Bytes bytes, std::size_t count) { return bytes.substr(std::min(count, bytes.size())); }

template <std::size_t size>
void read_addresses(Bytes bytes, std::size_t at, Endpoints& ends) {
  ends.source.size = ends.destination.size = size;
  std::memcpy(ends.source.bytes.data(), &bytes[at], size);
  std::memcpy(ends.destination.bytes.data(), &bytes[at + size], size);
}

void decode_transport(std::uint8_t protocol, Bytes bytes, Traffic& packet) {
  packet.ends.protocol = protocol;
  const bool has_ports = protocol == tcp || protocol == udp || protocol == sctp ||
                         protocol == dccp || protocol == udp_lite;
  if (!has_ports || packet.fragment == Fragment::later || bytes.size() < 4) return;
  packet.ends.source_port = word_at(bytes, 0);
  packet.ends.destination_port = word_at(bytes, 2);
  if (protocol == tcp && bytes.size() >= 14) {
    packet.tcp_flags = static_cast<std::int16_t>(word_at(bytes, 12) & 0x0fff);
  }
}

Fragment fragment_of(std::size_t offset, bool has_more) {
  return offset > 0 ? Fragment::later : has_more ? Fragment::first : Fragment::none;
}

/// RFC 791.
void decode_ipv4(Bytes bytes, Traffic& packet) {
  constexpr std::size_t least_header = 20;
  if (bytes.size() < least_header) return;
  const std::size_t header = std::size_t{4} * (byte_at(bytes, 0) & 0x0f);
  // A sender that leaves segmentation to its network card may leave the length at zero.
  const std::size_t length = word_at(bytes, 2) == 0 ? bytes.size() : word_at(bytes, 2);
  if (header < least_header) return;
  packet.fragment_id = word_at(bytes, 4);
  packet.fragment = fragment_of(word_at(bytes, 6) & 0x1fff, (byte_at(bytes, 6) & 0x20) != 0);
  packet.ttl = byte_at(bytes, 8);
  read_addresses<Address::ipv4_size>(bytes, 12, packet.ends);
  decode_transport(byte_at(bytes, 9), after(bytes.substr(0, length), header), packet);
}

bool is_extension(std::uint8_t protocol) {
  return protocol == hop_by_hop || protocol == routing || protocol == fragment ||
         protocol == authentication || protocol == destination_options;
}

/// RFC 8200, and RFC 4302 for the authentication header.
void decode_ipv6(Bytes bytes, Traffic& packet) {
  constexpr std::size_t header = 40;
  constexpr std::size_t least_extension = 8;
  if (bytes.size() < header) return;
  packet.ttl = byte_at(bytes, 7);
  read_addresses<Address::ipv6_size>(bytes, 8, packet.ends);
  std::uint8_t next = byte_at(bytes, 6);
  // A jumbogram has a length of zero.
  bytes = bytes.substr(header, word_at(bytes, 4) == 0 ? Bytes::npos : word_at(bytes, 4));
  while (is_extension(next)) {
    if (bytes.size() < least_extension || packet.fragment == Fragment::later) return;
    std::size_t size = least_extension;
    if (next == fragment) {
      packet.fragment = fragment_of(word_at(bytes, 2) >> 3, (byte_at(bytes, 3) & 1) != 0);
      packet.fragment_id = std::uint32_t{word_at(bytes, 4)} << 16 | word_at(bytes, 6);
    } else {
      size += std::size_t{byte_at(bytes, 1)} * (next == authentication ? 4 : 8);
    }
    next = byte_at(bytes, 0);
    bytes = after(bytes, size);
  }
  decode_transport(next, bytes, packet);
}

void decode_ip(Bytes bytes, Traffic& packet) {
  const int version = bytes.empty() ? 0 : byte_at(bytes, 0) >> 4;
  if (version == 4) decode_ipv4(bytes, packet);
  if (version == 6) decode_ipv6(bytes, packet);
}

Bytes after_labels(Bytes bytes) {
  while (bytes.size() >= 4 && (byte_at(bytes, 2) & 1) == 0) bytes.remove_prefix(4);
  return after(bytes, 4);
}

/// The IP packet in a frame that has its EtherType at one place and its payload at another.
Bytes ip_within(Bytes bytes, std::size_t type_at, std::size_t payload_at) {
  constexpr Bytes snap("\xaa\xaa\x03\0\0\0", 6);
  while (bytes.size() > payload_at) {
    const std::uint16_t type = word_at(bytes, type_at);
    bytes.remove_prefix(payload_at);
    if (type == ipv4 || type == ipv6) return bytes;
    if (type == mpls) return after_labels(bytes);
    if (type == pppoe && bytes.size() >= 8) {
      const bool is_ip = word_at(bytes, 6) == 0x21 || word_at(bytes, 6) == 0x57;
      return is_ip ? after(bytes, 8) : Bytes();
    }
    const bool is_tag = type == vlan || type == provider_vlan || type == old_provider_vlan;
    if (!is_tag && (type > longest_frame || !bytes.starts_with(snap))) break;
    type_at = is_tag ? 2 : snap.size();
    payload_at = type_at + 2;
  }
  return {};
}

/// The address family comes first, in either byte order. Each system has its own number for IPv6,
/// and some write an EtherType instead, alone or in Cisco's HDLC header.
Bytes ip_on_loopback(Bytes bytes) {
  constexpr auto families = std::to_array<std::uint16_t>({2, 10, 23, 24, 28, 30, ipv4, ipv6});
  if (bytes.size() < 4) return {};
  const auto is_ip_at = [&](std::size_t at) {
    const std::uint16_t word = word_at(bytes, at);
    return std::ranges::count(families, word) + std::ranges::count(families, std::rotl(word, 8)) >
           0;
  };
  return is_ip_at(0) || is_ip_at(2) ? after(bytes, 4) : Bytes();
}

std::optional<Bytes> ip_on(Link link, Bytes bytes) {
  switch (link) {
    case Link::ethernet:
      return ip_within(bytes, 12, 14);
    case Link::linux_cooked:
      return ip_within(bytes, 14, 16);
    case Link::linux_cooked_v2:
      return ip_within(bytes, 0, 20);
    case Link::null:
    case Link::loop:
      return ip_on_loopback(bytes);
    case Link::native_raw:
    case Link::openbsd_raw:
    case Link::raw:
    case Link::ipv4:
    case Link::ipv6:
      return bytes;
  }
  return std::nullopt;
}

}  // namespace

bool decode_packet(Link link, Bytes bytes, Traffic& packet) {
  const std::optional<Bytes> ip = ip_on(link, bytes);
  if (ip) decode_ip(*ip, packet);
  return ip.has_value();
}

}  // namespace densketch::input
