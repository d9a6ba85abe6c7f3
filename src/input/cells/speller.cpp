#include "input/cells/speller.h"

#include <fmt/compile.h>

#include <charconv>
#include <cmath>

namespace densketch::input {
namespace {

bool is_count(double value) {
  return !std::signbit(value) && value < 1e15 &&
         value == static_cast<double>(static_cast<std::int64_t>(value));
}

}  // namespace

Speller& Speller::of_this_thread() {
  thread_local Speller speller;
  return speller;
}

char* Speller::put_timestamp(char* at, double seconds) {
  constexpr std::int64_t million = 1'000'000;
  // Here a double holds every microsecond.
  if (!Interval{0, 4e9}.contains(seconds)) return put_known(at, seconds, Notation::timestamp);
  const std::int64_t microseconds = std::llrint(seconds * million);
  const std::int64_t whole = microseconds / million;
  at = put_known(at, static_cast<double>(whole), Notation::timestamp);
  if (microseconds % million == 0) return at;
  // The leading 1 keeps the zeros, and gives way to the point.
  char* const end = std::to_chars(at, at + room, million + microseconds % million).ptr;
  *at = '.';
  return end;
}

void Speller::fill(Slot& slot, double value, Notation notation) {
  char* const start = slot.text.data();
  // Either way to write a number gives the digits of `spell`, and sooner.
  const char* const end =
      notation != Notation::number ? start + spell(value, notation).copy(start, room)
      : is_count(value) ? std::to_chars(start, start + room, static_cast<std::uint64_t>(value)).ptr
                        : fmt::format_to(start, FMT_COMPILE("{}"), value);
  slot.bits = std::bit_cast<std::uint64_t>(value);
  slot.notation = notation;
  slot.size = static_cast<std::uint8_t>(end - start);
}

}  // namespace densketch::input
