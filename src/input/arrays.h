#pragma once

#include <arrow/type_fwd.h>

#include <memory>
#include <vector>

#include "input/reader.h"

// Arrow's typed columns as chunks.

namespace densketch::input {

/// Adds a column of Arrow's to the layout.
void add_field(Layout& layout, const arrow::Field& field);

/// Throws unless the field holds numbers, times, truth values or text.
void check_readable(const arrow::Field& field);

/// Appends an array's values. Text is viewed, so the array must outlive the column.
void append(RawColumn& column, const arrow::Array& array);

/// The task of turning a batch's columns, all of them and in order, into a chunk.
Task task_of(std::shared_ptr<arrow::RecordBatch> batch, std::optional<double> progress);

}  // namespace densketch::input
