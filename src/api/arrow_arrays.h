#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "api/arrow_abi.h"
#include "base/bits.h"

namespace densketch {

/// A schema or an array that a stream has handed over.
template <class Struct>
struct Owned : Struct {
  Owned() : Struct() {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    if (this->release != nullptr) this->release(this);
  }
};

/// Arrow's letters for the members of `Type`, in order, and their sizes.
inline constexpr std::string_view type_letters = "gfcsilCSIL";
inline constexpr std::array<std::ptrdiff_t, 10> type_sizes = {8, 4, 1, 2, 4, 8, 1, 2, 4, 8};

}  // namespace densketch
