#include "input/packets/framing.h"

#include <algorithm>
#include <array>
#include <boost/endian/conversion.hpp>
#include <cstring>
#include <limits>

#include "densketch/error.h"

namespace densketch::input {
namespace {

using Bytes = std::string_view;

struct PcapKind {
  std::uint32_t magic;
  std::uint64_t ticks_a_second;
  std::size_t record_header;
};

/// The last is from an old patched tcpdump, which some routers still write.
constexpr std::array<PcapKind, 3> pcap_kinds = {
    {{0xa1b2c3d4, 1'000'000, 16}, {0xa1b23c4d, 1'000'000'000, 16}, {0xa1b2cd34, 1'000'000, 24}}};
constexpr std::size_t pcap_header_size = 24;

enum BlockType : std::uint32_t {
  interface_description = 1,
  obsolete_packet = 2,
  simple_packet = 3,
  enhanced_packet = 6,
  section_header = 0x0a0d0d0a,
};
constexpr std::uint32_t byte_order_magic = 0x1a2b3c4d;
/// A block's type, and its size at both ends.
constexpr std::size_t block_frame = 12;
constexpr std::size_t most_interfaces = 65'536;

enum OptionCode : std::uint8_t { end_of_options = 0, time_resolution = 9, time_offset = 14 };

[[noreturn]] void refuse(const char* fault) {
  throw Error(std::string("the capture is damaged: ") + fault);
}

void require(bool condition, const char* fault) {
  if (!condition) refuse(fault);
}

template <class Number>
Number load(Bytes bytes, std::size_t at, bool is_swapped = false) {
  require(at + sizeof(Number) <= bytes.size(), "a block is too short for its type");
  Number number = 0;
  std::memcpy(&number, &bytes[at], sizeof number);
  return is_swapped ? boost::endian::endian_reverse(number) : number;
}

const PcapKind* pcap_kind(Bytes bytes) {
  const auto* kind = std::ranges::find_if(pcap_kinds, [&](const PcapKind& one) {
    return one.magic == load<std::uint32_t>(bytes, 0) ||
           one.magic == load<std::uint32_t>(bytes, 0, /*is_swapped=*/true);
  });
  return kind == pcap_kinds.end() ? nullptr : kind;
}

/// The top bit chooses between powers of 2 and of 10.
std::uint64_t ticks_of(std::uint8_t resolution) {
  const bool is_binary = (resolution & 0x80) != 0;
  const int power = resolution & 0x7f;
  require(power <= (is_binary ? 63 : 19), "an interface's clock is impossibly fine");
  std::uint64_t ticks = 1;
  for (int i = 0; i < power; ++i) ticks *= is_binary ? 2 : 10;
  return ticks;
}

template <class... Numbers>
void append(std::string& bytes, Numbers... numbers) {
  (bytes.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
}

}  // namespace

bool is_capture(Bytes head) {
  return head.size() >= 4 &&
         (load<std::uint32_t>(head, 0) == section_header || pcap_kind(head) != nullptr);
}

template <class Number>
Number Framing::number_at(Bytes bytes, std::size_t at) const {
  return load<Number>(bytes, at, is_swapped_);
}

Bytes Framing::take(Bytes& bytes, std::size_t size) {
  require(size <= max_capture_block, "a packet or block claims to be over 16 MiB");
  wanted_ = size;
  if (bytes.size() < size) return {};
  const Bytes block = bytes.substr(0, size);
  bytes.remove_prefix(size);
  return block;
}

std::optional<Frame> Framing::next(Bytes& bytes) {
  for (std::size_t size = 0; size != bytes.size();) {
    size = bytes.size();
    if (size < block_frame) break;
    // `cat` joins captures, so a header may come anywhere.
    if (start_pcap(bytes)) continue;
    if (auto frame = record_header_ > 0 ? next_record(bytes) : next_block(bytes)) return frame;
  }
  if (bytes.size() < block_frame) wanted_ = block_frame;
  return std::nullopt;
}

bool Framing::start_pcap(Bytes& bytes) {
  // The version, 2.4, tells a header from a packet whose time happens to look like its magic.
  const auto version = load<std::uint32_t>(bytes, 4);
  const bool may_start = interfaces_.empty() || version == 0x0004'0002 || version == 0x0400'0200;
  const PcapKind* kind = may_start ? pcap_kind(bytes) : nullptr;
  if (kind == nullptr) return false;
  const Bytes header = take(bytes, pcap_header_size);
  if (header.empty()) return true;
  is_swapped_ = load<std::uint32_t>(header, 0) != kind->magic;
  record_header_ = kind->record_header;
  // The upper bits tell of a checksum at the end of each packet.
  interfaces_ = {{.link = static_cast<Link>(number_at<std::uint32_t>(header, 20) & 0xffff),
                  .ticks_a_second = kind->ticks_a_second}};
  return true;
}

std::optional<Frame> Framing::next_record(Bytes& bytes) {
  const Bytes record = take(bytes, record_header_ + number_at<std::uint32_t>(bytes, 8));
  if (record.empty()) return std::nullopt;
  const Interface& interface = interfaces_.front();
  const Frame frame{
      number_at<std::uint32_t>(record, 0) +
          number_at<std::uint32_t>(record, 4) / static_cast<double>(interface.ticks_a_second),
      number_at<std::uint32_t>(record, 12), interface.link, record.substr(record_header_)};
  // A crash may leave a file that ends in zeros.
  require(frame.time > 0 || frame.wire_size > 0, "a packet has no time and no size");
  return frame;
}

std::optional<Frame> Framing::next_block(Bytes& bytes) {
  const auto type = number_at<std::uint32_t>(bytes, 0);
  if (type == section_header) {
    is_swapped_ = load<std::uint32_t>(bytes, 8) != byte_order_magic;
    require(number_at<std::uint32_t>(bytes, 8) == byte_order_magic, "a section has no byte order");
    interfaces_.clear();
  }
  const auto size = number_at<std::uint32_t>(bytes, 4);
  require(size >= block_frame, "a block has an impossible size");
  const Bytes block = take(bytes, size);
  if (block.empty()) return std::nullopt;
  require(number_at<std::uint32_t>(block, size - 4) == size, "a block's two sizes differ");

  const Bytes body = block.substr(8, size - block_frame);
  if (type == enhanced_packet) return timed_frame(body, number_at<std::uint32_t>(body, 0));
  if (type == obsolete_packet) return timed_frame(body, number_at<std::uint16_t>(body, 0));
  if (type == simple_packet) return simple_frame(body);
  if (type == interface_description) add_interface(body);
  return std::nullopt;
}

void Framing::add_interface(Bytes body) {
  require(interfaces_.size() < most_interfaces, "it has over 65,536 interfaces");
  Interface interface{static_cast<Link>(number_at<std::uint16_t>(body, 0)),
                      number_at<std::uint32_t>(body, 4)};
  for (std::size_t at = 8; at + 4 <= body.size();) {
    const auto code = number_at<std::uint16_t>(body, at);
    const Bytes value = body.substr(at + 4, number_at<std::uint16_t>(body, at + 2));
    if (code == end_of_options) break;
    if (code == time_resolution) interface.ticks_a_second = ticks_of(load<std::uint8_t>(value, 0));
    if (code == time_offset) interface.offset = number_at<std::int64_t>(value, 0);
    at += 4 + (value.size() + 3) / 4 * 4;
  }
  interfaces_.push_back(interface);
}

const Framing::Interface& Framing::interface_at(std::size_t index) const {
  require(index < interfaces_.size(), "a packet is from an interface that is not described");
  return interfaces_[index];
}

Frame Framing::timed_frame(Bytes body, std::size_t index) const {
  constexpr std::size_t header = 20;
  const Interface& interface = interface_at(index);
  const std::uint64_t ticks =
      std::uint64_t{number_at<std::uint32_t>(body, 4)} << 32 | number_at<std::uint32_t>(body, 8);
  const std::uint64_t seconds = ticks / interface.ticks_a_second;
  const double fraction = static_cast<double>(ticks % interface.ticks_a_second) /
                          static_cast<double>(interface.ticks_a_second);
  const auto captured = number_at<std::uint32_t>(body, 12);
  require(header + captured <= body.size(), "a packet is longer than its block");
  return {static_cast<double>(interface.offset) + static_cast<double>(seconds) + fraction,
          number_at<std::uint32_t>(body, 16), interface.link, body.substr(header, captured)};
}

Frame Framing::simple_frame(Bytes body) const {
  const Interface& interface = interface_at(0);
  const auto size = number_at<std::uint32_t>(body, 0);
  const auto limit = interface.longest_capture == 0 ? size : interface.longest_capture;
  return {std::numeric_limits<double>::quiet_NaN(), size, interface.link,
          body.substr(4, std::min(size, limit))};
}

std::string pcap_header(Link link, std::uint32_t longest_capture) {
  std::string header;
  append(header, pcap_kinds[0].magic, std::uint16_t{2}, std::uint16_t{4}, std::uint64_t{0},
         longest_capture, static_cast<std::uint32_t>(link));
  return header;
}

void append_record(std::string& capture, std::uint64_t microseconds, std::uint32_t wire_size,
                   Bytes bytes) {
  append(capture, static_cast<std::uint32_t>(microseconds / 1'000'000),
         static_cast<std::uint32_t>(microseconds % 1'000'000),
         static_cast<std::uint32_t>(bytes.size()), wire_size);
  capture += bytes;
}

}  // namespace densketch::input
