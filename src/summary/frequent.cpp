#include "summary/frequent.h"

#include <algorithm>
#include <functional>

namespace densketch {

void Frequent::merge(const Frequent& other) {
  for (Entry& entry : entries_) {
    const Entry theirs = other.find(entry.value);
    entry.count += theirs.count;
    entry.missed += theirs.missed;
  }
  for (const Entry& theirs : other.entries_) {
    if (slots_[slot_of(theirs.value)] != 0) continue;
    entries_.push_back({theirs.value, theirs.count, theirs.missed + floor_});
  }
  floor_ += other.floor_;
  total_ += other.total_;
  entries_.size() < 2 * capacity ? index() : evict();
}

void Frequent::scale(double factor) {
  for (Entry& entry : entries_) {
    entry.count *= factor;
    entry.missed *= factor;
  }
  floor_ *= factor;
  total_ *= factor;
}

void Frequent::drop_singles() {
  if (entries_.empty() || static_cast<double>(entries_.size()) != total_) return;
  entries_.clear();
  index();
}

Frequent::Entry Frequent::find(double value) const {
  const std::uint16_t slot = slots_[slot_of(value)];
  return slot != 0 ? entries_[slot - 1] : Entry{value, 0, floor_};
}

void Frequent::evict() {
  std::vector<double> bounds(entries_.size());
  std::ranges::transform(entries_, bounds.begin(), &Entry::most);
  std::ranges::nth_element(bounds, bounds.begin() + capacity, std::greater());
  floor_ = std::max(floor_, bounds[capacity]);
  std::erase_if(entries_, [&](const Entry& entry) { return !(entry.most() > floor_); });
  index();
}

void Frequent::index() {
  std::ranges::fill(slots_, 0);
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    slots_[slot_of(entries_[i].value)] = static_cast<std::uint16_t>(i + 1);
  }
}

}  // namespace densketch
