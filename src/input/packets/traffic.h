#pragma once

#include <cstdint>

#include "base/address.h"

namespace densketch::input {

/// Stands for a field that a packet lacks.
inline constexpr std::int32_t absent = -1;

/// What the packets of one flow have in common.
struct Endpoints {
  Address source = {};
  Address destination = {};
  std::int16_t protocol = absent;
  std::int32_t source_port = absent;
  std::int32_t destination_port = absent;

  bool operator==(const Endpoints&) const = default;
};

enum class Fragment : std::uint8_t { none, first, later };

/// A packet, or a flow of them.
struct Traffic {
  /// Of the first packet and the last, in seconds since 1970.
  double time = 0;
  double end = 0;
  std::uint64_t packets = 1;
  /// On the wire, however few were captured.
  std::uint64_t bytes = 0;
  Endpoints ends = {};
  std::int16_t ttl = absent;
  std::int16_t tcp_flags = absent;
  /// What ties the fragments of a datagram together.
  std::uint32_t fragment_id = 0;
  Fragment fragment = Fragment::none;
};

}  // namespace densketch::input
