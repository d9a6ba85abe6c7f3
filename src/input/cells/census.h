#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "input/reader.h"

namespace densketch::input {

/// Counts what some of a column's cells hold, to decide how to read them all.
class Census {
 public:
  void add(std::string_view cell);
  void add(const RawColumn& column, const std::vector<std::string>& missing);

  /// That of most values; text only if more than half are.
  Kind kind() const;
  /// The convention that most cells can be read by. Those that can be read both ways side with
  /// `presumed`, so that one stray cell does not overturn it.
  Convention convention(Convention presumed) const;
  bool has_ambiguous_cells() const { return ambiguous_ > 0; }
  /// Whether text is too common to pass for a few faults, as among ticket numbers.
  bool is_mixed() const;
  const std::string& first_text() const { return first_text_; }

 private:
  std::size_t count(Kind kind) const { return counts_.at(static_cast<std::size_t>(kind)); }
  std::size_t values() const;

  std::array<std::size_t, static_cast<std::size_t>(Kind::address) + 1> counts_{};
  std::size_t american_only_ = 0;
  std::size_t european_only_ = 0;
  std::size_t ambiguous_ = 0;
  std::string first_text_;
};

}  // namespace densketch::input
