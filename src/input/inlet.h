#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>

#include "input/packets/interface.h"
#include "input/request.h"

namespace densketch::input {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// How often a silent feed is looked up from.
inline constexpr std::chrono::milliseconds idle_period{100};

/// From now on the first SIGINT or SIGTERM only sets this flag, for `Request::stop`.
const std::atomic<bool>* stop_on_signals();

/// Throws the error of the system call that has just failed.
[[noreturn]] void fail(const std::string& what);

/// Bytes as they come, from a file, a pipe or the request's network interface.
class Inlet {
 public:
  Inlet(const std::string& path, const Request& request);

  /// Of a regular file.
  std::optional<std::uint64_t> size() const { return size_; }
  int descriptor() const { return ::fileno(file_.get()); }

  /// Gives less than `size` at the end, or if its patience runs out first, which `is_dry` tells.
  std::size_t read(char* into, std::size_t size,
                   std::optional<std::chrono::milliseconds> patience = {});
  bool is_dry() const { return is_dry_; }
  /// Returns whether a read would find bytes, or the end.
  bool wait(std::chrono::milliseconds longest);

  /// Makes the request's stop, or else Ctrl-C, the end of the bytes, as it is for tcpdump.
  void end_when_stopped();
  bool was_ended() const { return end_ != nullptr && *end_; }
  std::uint64_t dropped_packets() const { return interface_ ? interface_->dropped_packets() : 0; }

 private:
  std::size_t read_once(char* into, std::size_t size);

  const Request& request_;
  File file_{nullptr, std::fclose};
  std::optional<Interface> interface_;
  std::optional<std::uint64_t> size_;
  const std::atomic<bool>* end_ = nullptr;
  bool is_dry_ = false;
};

}  // namespace densketch::input
