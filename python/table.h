#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "densketch/arrow_stream.h"

namespace densketch::python {

using Array = nanobind::ndarray<nanobind::ro, nanobind::device::cpu>;

/// One column of a vector or a matrix, viewed in place.
Column column_of(const Array& array, std::size_t index = 0);

/// The codes and the texts of an Arrow column of labels, or None if it holds anything else.
nanobind::object labels_of(const nanobind::capsule& stream, int threads);

/// The caller's rows: NumPy arrays side by side, or chosen columns of an Arrow stream.
class Table {
 public:
  explicit Table(std::vector<Array> arrays);
  Table(const nanobind::capsule& stream, std::optional<std::size_t> rows);

  /// Of an Arrow stream.
  std::vector<std::string> names() const {
    return reader_ ? reader_->names() : std::vector<std::string>();
  }
  void select(std::vector<std::size_t> columns) { chosen_ = std::move(columns); }

  /// It may be unknown for a stream.
  std::optional<std::size_t> rows() const { return rows_; }
  /// Needs no GIL.
  void for_each(const std::function<void(const Batch&)>& visit);

 private:
  std::vector<Array> arrays_;
  std::optional<std::size_t> rows_;
  nanobind::object stream_;
  std::optional<ArrowReader> reader_;
  std::vector<std::size_t> chosen_;
};

}  // namespace densketch::python
