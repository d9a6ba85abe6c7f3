// Sorts the rows of a chunk by the sketch that they go to.

#include <algorithm>
#include <map>

#include "api/groups_state.h"

namespace densketch {
namespace {

/// The rows of a chunk that have one code.
struct Share {
  std::size_t code = 0;
  std::size_t rows = 0;
};

/// The commonest first. `counts` is scratch, and must be zero at each of the codes.
std::vector<Share> shares_of(std::span<const std::uint32_t> codes,
                             std::span<std::uint32_t> counts) {
  std::vector<Share> shares;
  for (const std::uint32_t given : codes) {
    const std::size_t code = std::min<std::size_t>(given, counts.size() - 1);
    if (counts[code]++ == 0) shares.push_back({code});
  }
  for (Share& share : shares) share.rows = counts[share.code];
  std::ranges::stable_sort(shares, std::greater(), &Share::rows);
  return shares;
}

}  // namespace

std::vector<Groups::State::Portion> Groups::State::deal(const GroupKeys& keys,
                                                        std::size_t first_row,
                                                        std::span<std::uint32_t> scratch,
                                                        std::span<std::size_t> order) {
  const std::vector<Share> shares = shares_of(keys.codes, scratch);
  std::vector<Portion> portions;
  std::map<Group*, std::size_t> places;
  for (const Share& share : shares) {
    const std::string value = share.code < keys.values.size() ? keys.values[share.code] : "";
    Group* own = admit(value, share.rows);
    Group* group = own != nullptr ? own : &other;
    const auto [place, is_new] = places.try_emplace(group, portions.size());
    if (is_new) portions.push_back({group, own != nullptr ? value : ""});
    portions[place->second].rows += share.rows;
    group->rows += share.rows;
    scratch[share.code] = static_cast<std::uint32_t>(place->second);
  }

  std::vector<std::size_t*> next;
  std::size_t end = 0;
  for (Portion& portion : portions) {
    next.push_back(&order[end]);
    portion.end = end += portion.rows;
  }
  for (std::size_t row = first_row; const std::uint32_t code : keys.codes) {
    *next[scratch[std::min<std::size_t>(code, scratch.size() - 1)]]++ = row++;
  }
  for (const Share& share : shares) scratch[share.code] = 0;
  return portions;
}

}  // namespace densketch
