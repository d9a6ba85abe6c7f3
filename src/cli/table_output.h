#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/progress.h"
#include "densketch/batch.h"
#include "input/encoders.h"
#include "store/atomic_file.h"

namespace densketch::cli {

/// Where a table is to go.
struct Destination {
  /// Standard output, or a file in the format of its extension.
  std::string path = "-";
  bool json = false;

  Option path_option();
  Option json_option();
};

/// A table being written, with a progress bar unless the table itself is going to the terminal.
/// A file appears only at `finish`.
class TableOutput {
 public:
  TableOutput(const Destination& destination, std::span<const input::Field> columns);

  /// The columns must be contiguous doubles. `progress` is the share of the work that is done.
  void write(const Batch& rows, std::optional<double> progress);
  void finish();

 private:
  std::optional<AtomicFile> file_;
  input::Encoder<std::string_view> bytes_;
  input::Encoder<Batch> rows_;
  Progress progress_;
};

/// Fields of plain numbers.
std::vector<input::Field> numeric_fields(const std::vector<std::string>& names);

/// Views the first `rows` of each column.
Batch batch_of(const std::vector<std::vector<double>>& columns, std::size_t rows);

}  // namespace densketch::cli
