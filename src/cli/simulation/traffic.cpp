#include "cli/simulation/traffic.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "base/random.h"
#include "densketch/notation.h"
#include "input/packets/framing.h"

namespace densketch::cli {
namespace {

constexpr std::uint64_t start_of_2024 = 1'704'067'200;
constexpr double packets_a_second = 2000;
constexpr std::uint32_t open_conversations = 32;
constexpr std::uint32_t office = 0x0a00'0000;
constexpr std::uint32_t scanner = office + 66;
constexpr std::uint32_t target = office + 5;
/// The scan takes this share of the packets, from six tenths of the way to seven tenths.
constexpr double scan_share = 0.2;
constexpr std::size_t written_bytes = std::size_t{1} << 20;

enum Flags : std::uint8_t { fin = 1, syn = 2, reset = 4, push = 8, ack = 16 };

struct Packet {
  std::uint32_t source;
  std::uint32_t destination;
  std::uint32_t source_port;
  std::uint32_t destination_port;
  bool is_tcp = true;
  std::uint32_t ttl = 64;
  std::uint32_t flags = ack;
  std::uint32_t payload = 0;

  Packet answer(std::uint32_t their_flags, std::uint32_t their_payload = 0) const {
    // A distant server's packets have passed some routers.
    const std::uint32_t hops = destination >> 24 == office >> 24 ? 0 : 6 + destination % 12;
    return {destination, source,    destination_port, source_port,
            is_tcp,      64 - hops, their_flags,      their_payload};
  }
};

/// Ethernet, IPv4, and TCP or UDP.
std::string headers_of(const Packet& packet) {
  std::string bytes;
  const auto put = [&](std::uint64_t value, int size) {
    while (size-- > 0) bytes += static_cast<char>(value >> (8 * size));
  };
  constexpr std::uint64_t local_hardware = 0x0200'0000'0000;
  put(local_hardware + packet.destination, 6);
  put(local_hardware + packet.source, 6);
  put(0x0800, 2);

  const std::uint32_t length = (packet.is_tcp ? 20 : 8) + packet.payload;
  std::array<std::uint32_t, 5> words = {0x4500'0000 + 20 + length, 0x4000,
                                        packet.ttl << 24 | (packet.is_tcp ? 6U : 17U) << 16,
                                        packet.source, packet.destination};
  std::uint64_t sum = 0;
  for (const std::uint32_t word : words) sum += word;
  // The ones' complement sum of the header's 16-bit parts is its remainder by 2^16 - 1.
  words[2] += static_cast<std::uint32_t>((0xffff - sum % 0xffff) % 0xffff);
  for (const std::uint32_t word : words) put(word, 4);

  put(packet.source_port << 16 | packet.destination_port, 4);
  if (packet.is_tcp) {
    put(0, 8);
    put(std::uint64_t{0x5000 | packet.flags} << 48 | std::uint64_t{0xfaf0} << 32, 8);
  } else {
    put(length << 16, 4);
  }
  return bytes;
}

/// A few are chosen far more often than the rest.
std::uint32_t popular(Random& random, double count) {
  return static_cast<std::uint32_t>(std::pow(count, random.uniform()));
}

/// The packets of one exchange, last first.
std::vector<Packet> conversation(Random& random) {
  const std::uint32_t client = office + 9 + popular(random, 120);
  const std::uint32_t port = 32'768 + random.below(28'232);
  const double purpose = random.uniform();
  if (purpose < 0.35) {
    const Packet query{client, office + 2, port, 53, false, 64, 0, 28 + random.below(30)};
    return {query.answer(0, query.payload + 16 + random.below(120)), query};
  }
  // The servers outside are in the block that RFC 2544 sets aside for tests.
  const bool is_inside = purpose > 0.9;
  const std::uint32_t server = is_inside ? target : 0xc612'0000 + 431 * popular(random, 300);
  Packet out{client, server, port, is_inside ? 22U : purpose < 0.8 ? 443U : 80U};
  std::vector<Packet> packets;
  const auto send = [&](std::uint32_t flags, std::uint32_t payload = 0) {
    out.flags = flags;
    out.payload = payload;
    packets.push_back(out);
  };
  send(syn);
  packets.push_back(out.answer(syn | ack));
  send(push | ack, 80 + random.below(500));
  for (std::uint32_t left = popular(random, is_inside ? 4 : 12); left > 1; --left) {
    packets.push_back(out.answer(ack, 1460));
    if (left % 2 == 0) send(ack);
  }
  packets.push_back(out.answer(push | ack, 1 + random.below(1460)));
  send(fin | ack);
  packets.push_back(out.answer(fin | ack));
  return {packets.rbegin(), packets.rend()};
}

/// Probes of ports in a scattered order, each of which is refused.
Packet scan_packet(std::uint64_t step) {
  const auto port = static_cast<std::uint32_t>(1 + step / 2 * 7919 % 65'535);
  const Packet probe{.source = scanner,
                     .destination = target,
                     .source_port = 40'000,
                     .destination_port = port,
                     .flags = syn};
  return step % 2 == 0 ? probe : probe.answer(reset | ack);
}

}  // namespace

std::string write_traffic(std::uint64_t packets, bool has_scan, std::uint64_t seed,
                          const input::ByteSink& sink) {
  Random random(seed, 0);
  std::vector<std::vector<Packet>> open(open_conversations);
  const auto ordinary_packet = [&] {
    std::vector<Packet>& rest = open[random.below(open_conversations)];
    if (rest.empty()) rest = conversation(random);
    const Packet packet = rest.back();
    rest.pop_back();
    return packet;
  };
  // Or the capture would begin with every conversation's opening.
  for (std::uint32_t i = 0; i < 100 * open_conversations; ++i) ordinary_packet();

  const std::uint64_t scan_start = packets / 10 * 6;
  const std::uint64_t scan_end = has_scan ? packets / 10 * 7 : scan_start;
  std::uint64_t scan_step = 0;
  std::uint64_t microseconds = start_of_2024 * 1'000'000;
  constexpr std::uint32_t least_frame = 60;
  std::string capture = input::pcap_header(input::Link::ethernet, least_frame);
  for (std::uint64_t i = 0; i < packets; ++i) {
    const bool is_scanning = i >= scan_start && i < scan_end;
    const Packet packet =
        is_scanning && random.uniform() < scan_share ? scan_packet(scan_step++) : ordinary_packet();
    microseconds += static_cast<std::uint64_t>(random.exponential() * 1e6 / packets_a_second);
    const std::string headers = headers_of(packet);
    const auto size = static_cast<std::uint32_t>(headers.size()) + packet.payload;
    input::append_record(capture, microseconds, std::max(size, least_frame), headers);
    if (capture.size() >= written_bytes) sink(std::exchange(capture, {}));
  }
  sink(capture);
  if (scan_step == 0) return {};
  return fmt::format("{} scans the ports of {} from packet {} to {}",
                     spell(scanner, Notation::address), spell(target, Notation::address),
                     fmt::group_digits(scan_start + 1), fmt::group_digits(scan_end));
}

}  // namespace densketch::cli
