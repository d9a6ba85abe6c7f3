#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "input/packets/options.h"

struct pcap;

namespace densketch::input {

/// The packets that pass a network interface, as the bytes of a pcap file.
class Interface {
 public:
  explicit Interface(const InterfaceOptions& options);

  /// Returns whether a read would find bytes, or the end.
  bool wait(std::chrono::milliseconds longest);
  /// Gives what has come. After a wait that succeeded, nothing means the end.
  std::size_t read(char* into, std::size_t size);
  std::uint64_t dropped_packets() const;

 private:
  void check(int status) const;
  bool is_over() const;
  void collect();

  InterfaceOptions options_;
  std::unique_ptr<pcap, void (*)(pcap*)> handle_;
  std::chrono::steady_clock::time_point start_;
  std::uint64_t packets_ = 0;
  std::string bytes_;
};

}  // namespace densketch::input
