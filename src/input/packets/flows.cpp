#include "input/packets/flows.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cmath>

namespace densketch::input {
namespace {

/// The fragments of a datagram follow closely on each other, so few need remembering.
constexpr std::size_t remembered_fragments = 1024;

Endpoints reversed(Endpoints ends) {
  std::swap(ends.source, ends.destination);
  std::swap(ends.source_port, ends.destination_port);
  return ends;
}

Endpoints without_ports(Endpoints ends) {
  ends.source_port = ends.destination_port = absent;
  return ends;
}

}  // namespace

std::size_t FlowTable::Hash::operator()(const Endpoints& ends) const {
  static_assert(std::has_unique_object_representations_v<Endpoints>);
  return XXH3_64bits(&ends, sizeof ends);
}

void FlowTable::add(Traffic packet, std::vector<Traffic>& ended) {
  expire(packet.time, ended);
  if (packet.ends.source.size == 0) {
    ++strays_;
    return;
  }
  if (packet.fragment != Fragment::none) share_ports(packet);

  if (const auto flow = find(packet.ends); flow != open_.end()) {
    if (!is_idle(*flow, packet.time) && !(packet.time - flow->time >= options_.active_timeout)) {
      flow->time = std::min(flow->time, packet.time);
      flow->end = std::max(flow->end, packet.time);
      flow->packets += 1;
      flow->bytes += packet.bytes;
      if (packet.tcp_flags != absent) {
        flow->tcp_flags =
            static_cast<std::int16_t>(std::max<int>(flow->tcp_flags, 0) | packet.tcp_flags);
      }
      open_.splice(open_.end(), open_, flow);
      return;
    }
    // The next part of a long conversation keeps its direction.
    if (!is_idle(*flow, packet.time)) packet.ends = flow->ends;
    end(flow, ended);
  } else if (open_.size() >= options_.most_open) {
    ++crowded_out_;
    end(open_.begin(), ended);
  }
  places_.emplace(packet.ends, open_.insert(open_.end(), packet));
}

/// Only a datagram's first fragment has its ports.
void FlowTable::share_ports(Traffic& fragment) {
  first_fragments_.resize(remembered_fragments);
  const Endpoints hosts = without_ports(fragment.ends);
  Traffic& first = first_fragments_[(Hash()(hosts) + fragment.fragment_id) % remembered_fragments];
  if (fragment.fragment == Fragment::first) first = fragment;
  if (first.fragment_id == fragment.fragment_id && without_ports(first.ends) == hosts) {
    fragment.ends = first.ends;
  }
}

FlowTable::Place FlowTable::find(const Endpoints& ends) {
  auto known = places_.find(ends);
  if (known == places_.end() && options_.is_two_way) known = places_.find(reversed(ends));
  return known == places_.end() ? open_.end() : known->second;
}

/// Time may also jump back, where captures were joined or a clock was set.
bool FlowTable::is_idle(const Traffic& flow, double time) const {
  return std::abs(time - flow.end) > options_.idle_timeout;
}

void FlowTable::expire(double time, std::vector<Traffic>& ended) {
  while (!open_.empty() && is_idle(open_.front(), time)) end(open_.begin(), ended);
}

void FlowTable::flush(std::size_t most, std::vector<Traffic>& ended) {
  while (!open_.empty() && ended.size() < most) end(open_.begin(), ended);
}

void FlowTable::end(Place flow, std::vector<Traffic>& ended) {
  ended.push_back(*flow);
  places_.erase(flow->ends);
  open_.erase(flow);
}

}  // namespace densketch::input
