#include "input/packets/flows.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <cstring>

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

std::size_t hash_of(const Endpoints& ends) {
  static_assert(std::has_unique_object_representations_v<Endpoints>);
  return XXH3_64bits(&ends, sizeof ends);
}

}  // namespace

bool FlowTable::Equal::operator()(const Key& key, Place flow) const {
  return std::memcmp(&key.ends, &flow->ends, sizeof key.ends) == 0;
}

void FlowTable::add(Traffic& packet, std::vector<Traffic>& ended) {
  expire(packet.time, ended);
  if (packet.ends.source.size == 0) {
    ++strays_;
    return;
  }
  if (packet.fragment != Fragment::none) share_ports(packet);

  std::size_t hash = hash_of(packet.ends);
  if (const auto flow = find({packet.ends, hash}); flow != open_.end()) {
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
    if (!is_idle(*flow, packet.time)) {
      packet.ends = flow->ends;
      hash = flow->hash;
    }
    end(flow, ended);
  } else if (open_.size() >= options_.most_open) {
    ++crowded_out_;
    end(open_.begin(), ended);
  }
  start(packet, hash);
}

void FlowTable::start(const Traffic& packet, std::size_t hash) {
  if (spare_.empty()) spare_.emplace_back();
  const auto flow = spare_.begin();
  *flow = {packet, hash};
  open_.splice(open_.end(), spare_, flow);
  places_.insert(flow);
}

/// Only a datagram's first fragment has its ports.
void FlowTable::share_ports(Traffic& fragment) {
  first_fragments_.resize(remembered_fragments);
  const Endpoints hosts = without_ports(fragment.ends);
  Traffic& first = first_fragments_[(hash_of(hosts) + fragment.fragment_id) % remembered_fragments];
  if (fragment.fragment == Fragment::first) first = fragment;
  if (first.fragment_id == fragment.fragment_id && without_ports(first.ends) == hosts) {
    fragment.ends = first.ends;
  }
}

FlowTable::Place FlowTable::find(const Key& key) {
  auto known = places_.find(key);
  if (known == places_.end() && options_.is_two_way) {
    const Endpoints other_way = reversed(key.ends);
    known = places_.find(Key{other_way, hash_of(other_way)});
  }
  return known == places_.end() ? open_.end() : *known;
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
  places_.erase(flow);
  spare_.splice(spare_.begin(), open_, flow);
}

}  // namespace densketch::input
