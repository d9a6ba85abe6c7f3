#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "input/request.h"
#include "input/table_file.h"

namespace densketch::input {

/// Files, or "-" for standard input, read as one table of numbers in bounded memory.
///
/// The first file settles the columns, and the others must have them under the same names. Bad
/// input throws `Error`, naming the file.
class Table {
 public:
  Table(std::vector<std::string> paths, Request request);
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  /// The columns of each batch. The weights, times and categories are not among them.
  std::span<const Field> columns() const { return columns_; }
  const std::optional<Field>& time() const { return time_; }
  /// Those that the request names, and then those that `text_as_categories` adds.
  std::span<const Field> categories() const { return categories_; }
  /// False if the columns are all those of a file without a header, in order.
  bool has_names() const { return has_names_; }

  /// Reads every row, once. Batches come in order, one at a time, though from any thread. They
  /// are the same for the same bytes, with any number of threads, and unless the request is for
  /// live rows, from a file or a pipe.
  void read(const Consumer& consume);
  /// The same, for a caller that keeps a few rows with all their columns.
  void read_whole(const WholeConsumer& consume);

  /// What was left out, and why: lines for the user, each naming its file.
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  /// Runs `work` on a file, which stays open afterwards only if it is the first or a pipe.
  void visit(std::size_t index, const std::function<void(TableFile&)>& work);
  /// Has `work` read each file, given the file's own fields, and gathers the notes.
  void read_files(
      const std::function<void(std::size_t, TableFile&, const std::vector<Field>&)>& work);
  std::optional<double> overall(std::size_t index, std::optional<double> progress) const;
  void choose_columns();
  void choose_special_columns();
  bool is_special(std::size_t position) const;
  void choose_named_columns();
  void choose_numeric_columns();
  /// A file's own way of reading the table's fields.
  std::vector<Field> match(TableFile& file, const std::vector<Field>& wanted) const;

  std::vector<std::string> paths_;
  Request request_;
  std::vector<std::unique_ptr<TableFile>> files_;
  std::vector<Field> columns_;
  std::optional<Field> weights_;
  std::optional<Field> time_;
  std::vector<Field> categories_;
  bool has_names_ = true;
  std::vector<std::string> notes_;
};

}  // namespace densketch::input
