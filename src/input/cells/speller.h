#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "densketch/notation.h"

namespace densketch::input {

/// Writes values as `spell` does. Most columns repeat their values, or at least their seconds, so
/// it remembers the latest.
class Speller {
 public:
  /// What `put` may write, which is more than it keeps.
  static constexpr std::size_t room = 32;

  static Speller& of_this_thread();

  /// Returns the end of the text.
  char* put(char* at, double value, Notation notation) {
    return notation == Notation::timestamp ? put_timestamp(at, value)
                                           : put_known(at, value, notation);
  }

 private:
  /// Few enough to stay in a core's cache.
  static constexpr int slot_bits = 11;

  struct Slot {
    std::array<char, room> text;
    std::uint64_t bits;
    Notation notation;
    /// 0 while it is unused.
    std::uint8_t size;
  };

  char* put_known(char* at, double value, Notation notation) {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    Slot& slot = slots_[(bits ^ bits >> 32) * 0x9e37'79b9'7f4a'7c15 >> (64 - slot_bits)];
    if (slot.bits != bits || slot.notation != notation || slot.size == 0)
      fill(slot, value, notation);
    std::memcpy(at, slot.text.data(), room);
    return at + slot.size;
  }

  char* put_timestamp(char* at, double seconds);
  static void fill(Slot& slot, double value, Notation notation);

  std::array<Slot, std::size_t{1} << slot_bits> slots_ = {};
};

}  // namespace densketch::input
