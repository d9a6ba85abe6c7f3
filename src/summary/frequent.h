#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace densketch {

/// The leading `bits` bits of a hash of a value. The two zeros are one value.
inline std::size_t hash_of(double value, int bits) {
  const auto pattern = std::bit_cast<std::uint64_t>(value + 0.0);
  return ((pattern ^ (pattern >> 32)) * 0x9e3779b97f4a7c15) >> (64 - bits);
}

/// The most frequent exact values of a column, with bounds on their counts. A value with more than
/// 1 / `capacity` of the total is kept, and one that is frequent from the start is counted exactly.
/// This is Space-Saving (Metwally, Agrawal and El Abbadi, 2005), evicting many values at a time.
class Frequent {
 public:
  static constexpr std::size_t capacity = 256;

  struct Entry {
    double value = 0;
    /// The true count is at least `count`, and at most `missed` more.
    double count = 0;
    double missed = 0;

    double most() const { return count + missed; }

    template <class Archive>
    void fields(Archive& archive) {
      archive(value, count, missed);
    }
  };

  /// The value may not be NaN.
  void add(double value) {
    total_ += 1;
    std::uint16_t& slot = slots_[slot_of(value)];
    if (slot != 0) {
      entries_[slot - 1].count += 1;
      return;
    }
    entries_.push_back({value + 0.0, 1, floor_});
    slot = static_cast<std::uint16_t>(entries_.size());
    if (entries_.size() == 2 * capacity) evict();
  }
  void merge(const Frequent& other);
  void scale(double factor);
  /// If each value came once, takes them never to have come, which makes later merges cheap.
  void drop_singles();

  std::span<const Entry> entries() const { return entries_; }
  double total() const { return total_; }
  /// The bounds for any value, kept or not.
  Entry find(double value) const;

  template <class Archive>
  void fields(Archive& archive) {
    archive(entries_, floor_, total_);
    archive.require(entries_.size() < 2 * capacity);
    if constexpr (Archive::reads) index();
  }

 private:
  /// The table is at most an eighth full, since a collision costs a mispredicted branch.
  static constexpr int slot_bits = 12;

  std::size_t slot_of(double value) const {
    std::size_t slot = hash_of(value, slot_bits);
    while (slots_[slot] != 0 && entries_[slots_[slot] - 1].value != value) {
      slot = (slot + 1) % (std::size_t{1} << slot_bits);
    }
    return slot;
  }
  /// Leaves at most `capacity` entries.
  void evict();
  void index();

  std::vector<Entry> entries_;
  double total_ = 0;
  /// The most that a value without an entry may have had.
  double floor_ = 0;
  /// A hash table of places in `entries_`, from 1.
  std::vector<std::uint16_t> slots_ = std::vector<std::uint16_t>(std::size_t{1} << slot_bits);
};

}  // namespace densketch
