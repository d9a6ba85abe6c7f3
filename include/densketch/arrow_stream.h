#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "densketch/batch.h"

/// From Arrow's C stream interface, which is plain structs: nothing here links Arrow.
struct ArrowArrayStream;

namespace densketch {

/// Views the batches of an Arrow stream, one at a time. The stream stays the caller's to release.
class ArrowReader {
 public:
  /// A stream of plain arrays, and not of tables, reads as one unnamed column.
  explicit ArrowReader(ArrowArrayStream& stream);

  const std::vector<std::string>& names() const { return names_; }

  /// Calls `visit` with the chosen columns of each batch. Throws if one does not hold numbers.
  void read(std::span<const std::size_t> chosen, const std::function<void(const Batch&)>& visit);

 private:
  void check(int status) const;

  ArrowArrayStream& stream_;
  bool is_table_ = false;
  std::vector<std::string> names_;
  std::vector<std::string> formats_;
};

}  // namespace densketch
