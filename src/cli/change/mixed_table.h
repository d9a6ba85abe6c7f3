#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "densketch/finding.h"
#include "input/table.h"

namespace densketch::cli {

/// A table of numbers and text, as `diff` and `watch` read it.
class MixedTable {
 public:
  using Consumer = std::function<void(const Batch&, std::span<const TextColumn>)>;

  /// Reads the columns of `wanted`, if that is given, and otherwise those of the request.
  MixedTable(std::vector<std::string> paths, input::Request request,
             const std::optional<Schema>& wanted = {});

  /// Every column has a name, or a stand-in.
  const Schema& schema() const { return schema_; }
  bool has_names() const { return table_.has_names(); }
  const std::optional<input::Field>& time() const { return table_.time(); }

  /// Tells the user of what is left out, as soon as it is known.
  void read(const Consumer& consume, bool with_progress);

 private:
  void tell_new_notes();

  input::Table table_;
  Schema schema_;
  /// Where each of the schema's texts is among the table's.
  std::vector<std::size_t> texts_;
  std::size_t notes_told_ = 0;
};

std::vector<std::string> names_of(const Schema& schema);

}  // namespace densketch::cli
