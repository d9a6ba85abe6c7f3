#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "densketch/batch.h"

/// From Arrow's C stream interface, which is plain structs: nothing here links Arrow.
struct ArrowArrayStream;

namespace densketch {

/// A column of labels, in the form that `GroupKeys` views. A null has the greatest code there is.
struct CodedColumn {
  std::vector<std::uint32_t> codes;
  std::vector<std::string> values;
};

/// Views the batches of an Arrow stream, one at a time. The stream stays the caller's to release.
class ArrowReader {
 public:
  /// A stream of plain arrays, and not of tables, reads as one unnamed column.
  explicit ArrowReader(ArrowArrayStream& stream);

  const std::vector<std::string>& names() const { return names_; }

  /// Calls `visit` with the chosen columns of each batch. Throws if one does not hold numbers.
  void read(std::span<const std::size_t> chosen, const std::function<void(const Batch&)>& visit);

  /// Reads a stream of plain arrays of text or whole numbers. Nothing, if it holds anything else.
  std::optional<CodedColumn> read_labels(int threads = 0);

 private:
  void check(int status) const;

  ArrowArrayStream& stream_;
  bool is_table_ = false;
  std::vector<std::string> names_;
  std::vector<std::string> formats_;
  /// For a dictionary in a stream of plain arrays: the formats of its indices and of its values.
  std::string index_format_;
  std::string dictionary_format_;
};

}  // namespace densketch
