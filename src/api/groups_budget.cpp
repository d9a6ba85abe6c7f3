// Which values have a sketch of their own, and how large it may be.

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cmath>

#include "api/groups_state.h"
#include "api/state.h"
#include "base/threads.h"

namespace densketch {
namespace {

constexpr std::size_t counter_count = 4096;
/// What a sketch takes before it has any rows, and what each of its columns adds.
constexpr std::size_t empty_bytes = 2500;
constexpr std::size_t empty_bytes_per_column = 400;
/// With less memory than this for each column, a sketch's pool is too small to place its grids
/// well.
constexpr std::size_t least_bytes_per_column = 192'000;
/// Rare values are evicted in bulk, until this share of the budget is in use, and new ones are
/// taken freely only below the second.
constexpr double use_after_eviction = 0.9;
constexpr double use_with_room = 0.8;

Sketch blank_sketch(const std::vector<ColumnSpec>& columns, Options options, std::size_t memory) {
  options.memory = memory;
  return Sketch(columns, options);
}

/// The first share, halved for as long as a sketch is still good with that.
std::size_t least_share_of(const std::vector<ColumnSpec>& columns, const Options& options,
                           std::size_t share) {
  try {
    for (; share / 2 >= least_bytes_per_column * columns.size(); share /= 2) {
      blank_sketch(columns, options, share / 4);
    }
  } catch (const Error&) {
    return share;
  }
  return share;
}

Sketch first_sketch(const std::vector<ColumnSpec>& columns, const Options& options,
                    std::size_t share) {
  blank_sketch(columns, options, options.memory);
  const auto is_open = [](const ColumnSpec& column) { return std::isinf(column.bounds.width()); };
  if (options.method == Method::series && std::ranges::any_of(columns, is_open)) {
    throw Error("groups of method series need one box: declare both bounds of every column");
  }
  try {
    return blank_sketch(columns, options, share);
  } catch (const Error& error) {
    throw Error(error.what() + std::string("; a group has at most a quarter of the memory"));
  }
}

}  // namespace

Groups::State::State(std::string name, std::vector<ColumnSpec> specs, const Options& chosen)
    : by(std::move(name)),
      columns(std::move(specs)),
      options(chosen),
      share(chosen.memory / 4),
      bytes(counter_count * sizeof(std::uint64_t)),
      other{first_sketch(columns, chosen, share)},
      counters(counter_count) {
  least_share = least_share_of(columns, options, share);
  // A series cannot be made coarser later.
  if (options.method != Method::series) return;
  share = least_share;
  other.sketch = blank(share);
  options.series = other.sketch.options().series;
}

Sketch Groups::State::blank(std::size_t memory) const {
  return blank_sketch(columns, options, memory);
}

std::uint64_t& Groups::State::counter_of(const std::string& value) {
  return counters[XXH3_64bits(value.data(), value.size()) % counters.size()];
}

double Groups::State::excess(std::uint64_t counter) const {
  const double usual = real(other.rows) / real(counters.size());
  return std::max(0.0, real(counter) - 2 * usual - 4 * std::sqrt(usual));
}

Groups::State::Group* Groups::State::admit(const std::string& value, std::uint64_t rows) {
  if (const auto found = groups.find(value); found != groups.end()) return &found->second;
  std::uint64_t& counter = counter_of(value);
  const double use = real(bytes) / real(options.memory);
  const bool has_room = use < use_with_room || (other.rows == 0 && use < 1);
  if (!has_room && excess(counter) + real(rows) <= 2 * rarest + 1) {
    counter += rows;
    return nullptr;
  }
  Group& group = groups.emplace(value, Group{blank(share), 0, counter}).first->second;
  measure(value, group);
  return &group;
}

void Groups::State::measure(const std::string& value, Group& group) {
  bytes -= group.bytes;
  group.bytes = value.size();
  const auto add = [&](std::size_t used) {
    group.bytes += used + empty_bytes + empty_bytes_per_column * columns.size();
  };
  add(0);
  if (const std::optional<History>& history = group.sketch.state().history) {
    history->for_each_synopsis([&](const Synopsis& synopsis) { add(synopsis.bytes()); });
  } else {
    add(group.sketch.quick_info().memory);
  }
  bytes += group.bytes;
}

void Groups::State::keep_within_budget() {
  while (bytes > options.memory && share > least_share) {
    share /= 2;
    std::vector<Sketch*> all = {&other.sketch};
    for (auto& [value, group] : groups) all.push_back(&group.sketch);
    for_each_task(all.size(), [&](std::size_t i) {
      Sketch smaller = blank(share);
      smaller.merge(*all[i]);
      *all[i] = std::move(smaller);
    });
    for (auto& [value, group] : groups) measure(value, group);
    measure("", other);
  }
  if (bytes > options.memory) evict_rarest();
}

void Groups::State::evict_rarest() {
  std::multimap<double, std::string> by_count;
  for (const auto& [value, group] : groups) {
    by_count.emplace(real(group.rows) + excess(group.rows_in_other), value);
  }
  for (const auto& [count, value] : by_count) {
    rarest = count;
    if (real(bytes) <= use_after_eviction * real(options.memory)) return;
    const Group gone = std::move(groups.extract(value).mapped());
    bytes -= gone.bytes;
    counter_of(value) += gone.rows;
    other.sketch.merge(gone.sketch);
    other.rows += gone.rows;
    measure("", other);
  }
}

}  // namespace densketch
