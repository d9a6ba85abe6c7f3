#include "input/packets/interface.h"

#include <pcap/pcap.h>
#include <poll.h>

#include <algorithm>
#include <array>

#include "densketch/error.h"
#include "input/packets/framing.h"

namespace densketch::input {
namespace {

/// Enough for the headers, and little of what people send.
constexpr int captured_bytes = 256;
/// The system's queue, which holds about 100,000 packets while the program is busy.
constexpr int queue_bytes = 32 << 20;
constexpr std::size_t collected_bytes = std::size_t{64} << 10;

pcap* create(const std::string& name) {
  std::array<char, PCAP_ERRBUF_SIZE> message{};
  pcap* handle = ::pcap_create(name.c_str(), message.data());
  if (handle == nullptr) throw Error(std::string("cannot capture: ") + message.data());
  return handle;
}

}  // namespace

Interface::Interface(const InterfaceOptions& options)
    : options_(options), handle_(create(options.name), ::pcap_close) {
  pcap* const handle = handle_.get();
  check(::pcap_set_snaplen(handle, captured_bytes));
  check(::pcap_set_buffer_size(handle, queue_bytes));
  check(::pcap_set_immediate_mode(handle, 1));
  check(::pcap_activate(handle));
  std::array<char, PCAP_ERRBUF_SIZE> message{};
  check(::pcap_setnonblock(handle, 1, message.data()));

  bpf_program filter{};
  check(::pcap_compile(handle, &filter, options.filter.c_str(), 1, PCAP_NETMASK_UNKNOWN));
  const int status = ::pcap_setfilter(handle, &filter);
  ::pcap_freecode(&filter);
  check(status);

  bytes_ = pcap_header(static_cast<Link>(::pcap_datalink(handle)), captured_bytes);
  start_ = std::chrono::steady_clock::now();
}

void Interface::check(int status) const {
  if (status >= 0) return;
  if (status == PCAP_ERROR_NO_SUCH_DEVICE) throw Error("no such interface; `ip link` lists them");
  if (status == PCAP_ERROR_PERM_DENIED) {
    throw Error("capturing needs root or CAP_NET_RAW; or pipe in `sudo tcpdump -U -w -`");
  }
  const std::string detail = ::pcap_geterr(handle_.get());
  throw Error("cannot capture: " + (detail.empty() ? ::pcap_statustostr(status) : detail));
}

bool Interface::is_over() const {
  const std::chrono::duration<double> age = std::chrono::steady_clock::now() - start_;
  return static_cast<double>(packets_) >= options_.most_packets ||
         age.count() >= options_.most_seconds;
}

void Interface::collect() {
  while (bytes_.size() < collected_bytes && !is_over()) {
    pcap_pkthdr* header = nullptr;
    const u_char* data = nullptr;
    const int status = ::pcap_next_ex(handle_.get(), &header, &data);
    check(status);
    if (status == 0) return;
    append_record(bytes_,
                  static_cast<std::uint64_t>(header->ts.tv_sec * 1'000'000 + header->ts.tv_usec),
                  header->len, {reinterpret_cast<const char*>(data), header->caplen});
    ++packets_;
  }
}

bool Interface::wait(std::chrono::milliseconds longest) {
  collect();
  if (bytes_.empty() && !is_over()) {
    pollfd watched{.fd = ::pcap_get_selectable_fd(handle_.get()), .events = POLLIN, .revents = 0};
    ::poll(&watched, 1, static_cast<int>(longest.count()));
    collect();
  }
  return !bytes_.empty() || is_over();
}

std::size_t Interface::read(char* into, std::size_t size) {
  const std::size_t count = bytes_.copy(into, size);
  bytes_.erase(0, count);
  return count;
}

std::uint64_t Interface::dropped_packets() const {
  pcap_stat counts{};
  check(::pcap_stats(handle_.get(), &counts));
  return counts.ps_drop;
}

}  // namespace densketch::input
