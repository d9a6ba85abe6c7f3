#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <cstdint>
#include <list>
#include <vector>

#include "input/packets/options.h"
#include "input/packets/traffic.h"

namespace densketch::input {

/// Gathers packets into flows, in bounded memory. Each member appends the flows that it ends.
class FlowTable {
 public:
  explicit FlowTable(const FlowOptions& options) : options_(options) {}

  /// A later fragment gets the ports of its first.
  void add(Traffic& packet, std::vector<Traffic>& ended);
  /// Ends the flows that are idle at this time.
  void expire(double time, std::vector<Traffic>& ended);
  /// Ends flows until `ended` has this many, or none is open.
  void flush(std::size_t most, std::vector<Traffic>& ended);

  bool is_empty() const { return open_.empty(); }
  /// Flows that were ended for want of room.
  std::uint64_t crowded_out() const { return crowded_out_; }
  /// Packets that belong to no flow, as they are not IP.
  std::uint64_t strays() const { return strays_; }

 private:
  struct Flow : Traffic {
    std::size_t hash = 0;
  };
  using Place = std::list<Flow>::iterator;

  /// The table holds only places, so that it stays in the cache. It is searched by endpoints.
  struct Key {
    const Endpoints& ends;
    std::size_t hash;
  };
  struct Hash {
    using is_avalanching = std::true_type;
    using is_transparent = void;
    std::size_t operator()(const Key& key) const { return key.hash; }
    std::size_t operator()(Place flow) const { return flow->hash; }
  };
  struct Equal {
    using is_transparent = void;
    bool operator()(const Key& key, Place flow) const;
    bool operator()(Place one, Place other) const { return one == other; }
  };

  void share_ports(Traffic& fragment);
  Place find(const Key& key);
  void start(const Traffic& packet, std::size_t hash);
  bool is_idle(const Traffic& flow, double time) const;
  void end(Place flow, std::vector<Traffic>& ended);

  FlowOptions options_;
  /// The one that has been silent longest comes first.
  std::list<Flow> open_;
  /// Those that have ended, for their memory.
  std::list<Flow> spare_;
  boost::unordered_flat_set<Place, Hash, Equal> places_;
  /// Recent first fragments, placed by a hash.
  std::vector<Traffic> first_fragments_;
  std::uint64_t crowded_out_ = 0;
  std::uint64_t strays_ = 0;
};

}  // namespace densketch::input
