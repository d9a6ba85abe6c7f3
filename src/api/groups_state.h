#pragma once

#include <map>
#include <optional>

#include "densketch/groups.h"

namespace densketch {

struct Groups::State {
  struct Group {
    Sketch sketch;
    std::uint64_t rows = 0;
    /// What the value's counter said when it was given this sketch.
    std::uint64_t rows_in_other = 0;
    std::size_t bytes = 0;
  };

  /// The rows of a chunk that go to one group: so many of its order, up to `end`.
  struct Portion {
    Group* group;
    std::string value;
    std::size_t rows = 0;
    std::size_t end = 0;
  };

  State(std::string name, std::vector<ColumnSpec> specs, const Options& chosen);

  Sketch blank(std::size_t memory) const;
  /// The value's group. It is made if there is room, or if the value is now commoner than others.
  Group* admit(const std::string& value, std::uint64_t rows);
  /// Admits the values of a chunk, and writes its rows' numbers to `order`, group by group.
  /// `scratch` has a zero for each value and one more, and is left so.
  std::vector<Portion> deal(const GroupKeys& keys, std::size_t first_row,
                            std::span<std::uint32_t> scratch, std::span<std::size_t> order);
  std::uint64_t& counter_of(const std::string& value);
  /// The rows that a counter is likely to have had from its commonest value.
  double excess(std::uint64_t counter) const;
  void measure(const std::string& value, Group& group);
  void keep_within_budget();
  void evict_rarest();

  std::string by;
  std::vector<ColumnSpec> columns;
  Options options;
  /// The memory that each sketch may take, and the least that this may be cut to.
  std::size_t share;
  std::size_t least_share = 0;
  std::size_t bytes = 0;

  std::map<std::string, Group> groups;
  Group other;
  /// The rows that went to `other`, by a hash of their value.
  std::vector<std::uint64_t> counters;
  /// A value needs more rows than this to displace another.
  double rarest = 0;
  /// If they are frozen, and so cannot be merged any more: the sketch of every row.
  std::optional<Sketch> whole;
};

}  // namespace densketch
