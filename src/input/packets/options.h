#pragma once

#include <cstddef>
#include <limits>
#include <string>

namespace densketch::input {

struct FlowOptions {
  /// Seconds. A flow ends once it has been silent for the first, or has lasted for the second.
  double idle_timeout = 15;
  double active_timeout = 1800;
  /// With this many open, each new flow ends the one that has been silent longest.
  std::size_t most_open = 250'000;
  /// Whether replies count in the flow of the side that spoke first.
  bool is_two_way = false;
};

struct InterfaceOptions {
  std::string name = {};
  /// In the language of tcpdump.
  std::string filter = {};
  /// When the capture ends by itself.
  double most_packets = std::numeric_limits<double>::infinity();
  double most_seconds = std::numeric_limits<double>::infinity();

  bool operator==(const InterfaceOptions&) const = default;
};

}  // namespace densketch::input
