#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "input/cells/cell.h"
#include "input/packets/options.h"

namespace densketch::input {

/// The most columns in a table, which is also a spreadsheet's limit.
inline constexpr std::size_t max_table_columns = 16'384;
/// The longest row of a text table.
inline constexpr std::size_t max_row_bytes = std::size_t{2} << 20;

enum class Purpose : std::uint8_t {
  /// An unreadable row stays, with every value missing, so that it is counted downstream.
  summarise,
  /// An unreadable row is dropped.
  copy,
  /// Every row stays, even empty ones at the end, since each is owed an answer. A file without a
  /// header may give the columns in order.
  answer,
  /// An unreadable cell is missing, and the rest of its row stays. There need be no numbers at all.
  sample,
};

/// What to read from a table, and what the user says about how it is written.
struct Request {
  Purpose purpose = Purpose::summarise;
  /// Names, positions from 1, or comma-separated lists of them. None means every numeric column.
  std::vector<std::string> columns = {};
  std::optional<std::string> weights = {};
  /// The column that arrives as `Batch::times`. An empty name asks for the first column of
  /// timestamps or dates, or else one called time, timestamp or ts, if there is any.
  std::optional<std::string> time = {};
  /// Columns of any kind, which arrive as `Rows::categories`.
  std::vector<std::string> categories = {};
  /// Whether columns of text join the categories: those among `columns`, or without any, all of
  /// them and the addresses too.
  bool text_as_categories = false;
  std::optional<std::string> label = {};
  /// Further spellings of a missing value. One that is a number matches that number in any form.
  std::vector<std::string> missing = {};
  std::optional<bool> header = {};
  Convention decimals = Convention::unknown;
  Convention dates = Convention::unknown;
  /// Whether an unreadable row is an error.
  bool strict = false;
  /// Whether whole rows keep the apostrophes that guard formulas.
  bool verbatim = false;

  /// If set, captures give flows and not packets.
  std::optional<FlowOptions> flows = {};
  /// If it has a name, the table's one path is that name, and stands for the packets there.
  InterfaceOptions interface = {};

  /// Whether a pipe's rows are passed on as they come, with an empty batch for each tenth of a
  /// second of silence. The columns of a slow pipe are then judged by its first rows alone.
  bool live = false;
  /// Once this is set, as by a signal handler, the input ends with the rows already read.
  const std::atomic<bool>* stop = nullptr;
  /// The rows at the start that `Table::read` passes over, counted as it would deliver them.
  std::uint64_t skip_rows = 0;

  bool is_stopped() const { return stop != nullptr && *stop; }
};

/// What a column without a name is called. A bare number would pass for data in a header.
inline std::string name_for(std::size_t position) {
  return "column" + std::to_string(position + 1);
}

/// What a first column of row names is called, where the header leaves it blank.
inline constexpr std::string_view row_names = "row names";

/// A column of one file, and how to read it.
struct Field {
  std::string name = {};
  std::size_t position = 0;
  Kind kind = Kind::empty;
  Convention convention = Convention::unknown;
  /// Whether so much of it is text that it is read only on request.
  bool mixed = false;
  /// Its first cell of text.
  std::string example = {};
  bool is_category = false;
  /// Whether its format holds only whole numbers there.
  bool is_whole = false;
  /// In a table being written, the texts that its numbers are indices of, if any.
  std::vector<std::string> labels = {};

  /// Whether it is wanted as numbers, which for the most part are written in this way.
  bool is_written(Convention way) const {
    return kind == Kind::number && convention == way && !is_category;
  }
};

}  // namespace densketch::input
