#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "input/packets/decoder.h"

// The pcap and pcapng formats, after the IETF's drafts. libpcap's reader will not do: it refuses
// a file whose interfaces differ in link type.

namespace densketch::input {

/// The most that a packet, or any other block of a capture, may take.
inline constexpr std::size_t max_capture_block = std::size_t{16} << 20;

/// Whether the first four bytes are those of either format.
bool is_capture(std::string_view head);

struct Frame {
  /// NaN if the file does not give it.
  double time = 0;
  std::uint32_t wire_size = 0;
  Link link = Link::ethernet;
  std::string_view bytes = {};
};

/// Takes a capture apart, a block at a time. A damaged one throws `Error`.
class Framing {
 public:
  /// Removes whole blocks from the front of `bytes`, up to and including the next packet.
  std::optional<Frame> next(std::string_view& bytes);
  /// Once `next` has given nothing, the size that `bytes` must reach for it to go on.
  std::size_t wanted() const { return wanted_; }

 private:
  struct Interface {
    Link link;
    std::uint32_t longest_capture = 0;
    std::uint64_t ticks_a_second = 1'000'000;
    std::int64_t offset = 0;
  };

  template <class Number>
  Number number_at(std::string_view bytes, std::size_t at) const;
  /// Removes a block of this size, or gives an empty one if it is not all there.
  std::string_view take(std::string_view& bytes, std::size_t size);

  bool start_pcap(std::string_view& bytes);
  std::optional<Frame> next_record(std::string_view& bytes);
  std::optional<Frame> next_block(std::string_view& bytes);
  void add_interface(std::string_view body);
  const Interface& interface_at(std::size_t index) const;
  Frame timed_frame(std::string_view body, std::size_t index) const;
  Frame simple_frame(std::string_view body) const;

  std::vector<Interface> interfaces_;
  bool is_swapped_ = false;
  /// The size of a record's header in pcap, and 0 in pcapng.
  std::size_t record_header_ = 0;
  std::size_t wanted_ = 0;
};

/// For writing pcap, with times in microseconds.
std::string pcap_header(Link link, std::uint32_t longest_capture);
void append_record(std::string& capture, std::uint64_t microseconds, std::uint32_t wire_size,
                   std::string_view bytes);

}  // namespace densketch::input
