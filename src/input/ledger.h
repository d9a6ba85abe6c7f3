#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "input/cells/numbers.h"
#include "input/reader.h"

namespace densketch::input {

/// Follows a file's chunks in order, to count its faults and say on which lines they are.
class Ledger {
 public:
  Ledger(const Layout& layout, bool strict);

  /// Throws at a fatal fault, or at any if strict.
  void add(const Chunk& chunk, const Damage& damage = {});

  /// Throws if most rows, or most of a column, could not be read: what is left would mislead.
  void check() const;
  bool is_sound() const { return rows_.bad == 0; }
  /// Empty if every row was read.
  std::string note() const;

 private:
  struct Count {
    std::uint64_t good = 0;
    std::uint64_t bad = 0;
    std::string first = {};
  };

  std::string located(const Chunk& chunk, const Fault& fault) const;
  void add(Count& count, const Chunk& chunk, const Faults& faults) const;

  std::string_view unit_;
  std::uint64_t line_;
  bool strict_;
  Count rows_;
  Count shapes_;
  std::vector<Count> columns_;
};

}  // namespace densketch::input
