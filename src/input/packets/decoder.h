#pragma once

#include <cstdint>
#include <string_view>

#include "input/packets/traffic.h"

namespace densketch::input {

/// The numbers by which captures say what their packets begin with; see pcap-linktype(7).
enum class Link : std::uint16_t {
  null = 0,
  ethernet = 1,
  /// What libpcap itself calls raw IP, on most systems and on OpenBSD.
  native_raw = 12,
  openbsd_raw = 14,
  raw = 101,
  loop = 108,
  linux_cooked = 113,
  ipv4 = 228,
  ipv6 = 229,
  linux_cooked_v2 = 276,
};

/// Sets the fields that the captured bytes hold. Returns false if the link type is unknown.
bool decode_packet(Link link, std::string_view bytes, Traffic& packet);

}  // namespace densketch::input
