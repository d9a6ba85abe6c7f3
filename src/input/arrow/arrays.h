#pragma once

#include <arrow/type_fwd.h>

#include <memory>
#include <vector>

#include "input/reader.h"

// Arrow's typed columns as chunks.

namespace densketch::input {

/// Reads kept rows that are typed arrays.
Unpacker typed_unpacker(const std::vector<std::string>& names);

/// A format whose columns Arrow gives as typed arrays.
class TypedReader : public Reader {
 public:
  Scan scan(const std::vector<Field>& fields) final;
  Scan scan_whole() final;
  Unpacker unpacker() const final { return typed_unpacker(layout_.names); }

 protected:
  /// Makes the task for a batch, given the share of the file that lies behind it.
  using MakeTask = std::function<Task(Records, std::optional<double>)>;

  void add_column(std::shared_ptr<arrow::Field> field);
  const arrow::FieldVector& arrow_fields() const { return arrow_fields_; }

 private:
  /// Reads batches of these columns, in this order.
  virtual Scan scan_batches(const std::vector<std::size_t>& positions, MakeTask make_task) = 0;

  arrow::FieldVector arrow_fields_;
};

}  // namespace densketch::input
