#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/output/progress.h"
#include "densketch/batch.h"
#include "input/arrow/encoders.h"
#include "store/atomic_file.h"

namespace densketch::cli {

/// Where a table is to go.
struct Destination {
  /// Standard output, or a file in the format of its extension.
  std::string path = "-";
  bool json = false;

  /// In lower case, and that before any for compression.
  std::string extension() const;
  Option path_option();
  Option json_option();
};

/// The two ways to write a format: numbers batch by batch, or any columns at once.
struct Format {
  input::Encoder<input::Rows> (*make_encoder)(std::span<const input::Field>, input::ByteSink);
  void (*write_whole)(const input::WholeTable&, const input::ByteSink&);
  bool is_for_spreadsheets = false;
};

/// The bytes of a table being written, compressed if its name says so. A file appears only at
/// `finish`.
class ByteOutput {
 public:
  explicit ByteOutput(const Destination& destination);
  /// For bytes that are not a table.
  ByteOutput(const Destination& destination, Format format);

  const Format& format() const { return format_; }
  /// Writes all of a table. In CSV and TSV its cells are first defused, unless `verbatim`, and it
  /// returns how many needed that.
  std::size_t write(input::WholeTable table, bool verbatim = false) const;
  input::ByteSink sink() const { return bytes_.write; }
  void finish();

 private:
  Format format_;
  std::optional<AtomicFile> file_;
  input::Encoder<std::string_view> bytes_;
};

/// A table of numbers being written, with a progress bar unless it is going to the terminal.
class TableOutput {
 public:
  TableOutput(const Destination& destination, std::span<const input::Field> columns);

  /// The columns must be contiguous doubles. `progress` is the share of the work that is done.
  void write(const input::Rows& rows, std::optional<double> progress);
  void write(const Batch& rows, std::optional<double> progress) {
    write(input::Rows{rows}, progress);
  }
  void finish();

 private:
  ByteOutput bytes_;
  input::Encoder<input::Rows> rows_;
  Progress progress_;
};

/// The name for an added column, which gives way to any that has it already.
std::string unused_name(std::string name, std::span<const std::string> taken);

/// Fields of plain numbers.
std::vector<input::Field> numeric_fields(const std::vector<std::string>& names);

/// Views the first `rows` of each column.
Batch batch_of(const std::vector<std::vector<double>>& columns, std::size_t rows);

}  // namespace densketch::cli
