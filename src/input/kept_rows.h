#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "input/reader.h"

namespace densketch::input {

/// What it takes to read a file's kept rows, once the file itself is closed.
struct Origin {
  std::string path;
  Layout layout;
  Unpacker unpacker;
  std::vector<Field> fields;
  std::optional<Field> label = {};
  /// All the columns, if any may have decimal commas that are to become points.
  std::vector<Field> respelled = {};
};

/// Consecutive rows of a file, which are parsed only as far as the purpose needs.
struct PassingRows {
  std::shared_ptr<const Origin> origin;
  std::size_t count;
  Keep keep;
  /// The table's chosen columns, if each row is owed an answer.
  std::vector<std::vector<double>> numbers = {};
};

/// Some rows of a table, with all their columns. Nothing is parsed until it is asked for.
class KeptRows {
 public:
  /// Keeps `which` of the rows, the first of which is at position `first` in the table.
  void add(const PassingRows& rows, std::span<const std::size_t> which, std::uint64_t first);
  /// Drops every row that is not at one of these positions, which are in order.
  void retain(std::span<const std::uint64_t> positions);
  std::size_t size() const { return size_; }

  /// The table's chosen columns. A cell that cannot be read is missing.
  std::vector<std::vector<double>> numbers(const Request& request) const;
  /// Each row's class, numbered by first appearance, or none if the request names no label.
  std::vector<std::uint32_t> classes(const Request& request) const;
  WholeTable whole() const;

 private:
  struct Part {
    std::shared_ptr<const Origin> origin;
    Records records;
    std::vector<std::uint64_t> positions;
  };

  void append(Part part);

  std::vector<Part> parts_;
  std::size_t size_ = 0;
};

}  // namespace densketch::input
