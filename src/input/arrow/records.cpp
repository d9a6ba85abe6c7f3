#include "input/arrow/records.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/builder_binary.h>
#include <arrow/compute/api_vector.h>
#include <arrow/compute/exec.h>
#include <arrow/record_batch.h>

#include <algorithm>

#include "input/arrow/support.h"

namespace densketch::input {
namespace {

bool has_views(const arrow::DataType& type) {
  return arrow::is_binary_view_like(type.id()) || arrow::is_list_view(type.id()) ||
         std::ranges::any_of(type.fields(),
                             [](const auto& field) { return has_views(*field->type()); });
}

const arrow::LargeBinaryArray& texts_of(const Records& records) {
  return static_cast<const arrow::LargeBinaryArray&>(*records->columns().front());
}

}  // namespace

std::shared_ptr<arrow::Array> take_from(const arrow::Array& array,
                                        std::span<const std::size_t> rows) {
  // Taking views would keep alive all that they look into.
  if (has_views(*array.type())) {
    const auto builder = checked(arrow::MakeBuilderExactIndex(array.type(), memory_pool()));
    const arrow::ArraySpan source(*array.data());
    for (const std::size_t row : rows) {
      check(builder->AppendArraySlice(source, static_cast<std::int64_t>(row), 1));
    }
    return checked(builder->Finish());
  }
  const arrow::UInt64Array indices(std::ssize(rows), arrow::Buffer::Wrap(rows.data(), rows.size()));
  arrow::compute::ExecContext context(memory_pool());
  return checked(
      arrow::compute::Take(array, indices, arrow::compute::TakeOptions::Defaults(), &context));
}

Records take(const Records& records, std::span<const std::size_t> rows) {
  arrow::ArrayVector arrays;
  arrays.reserve(records->columns().size());
  for (const auto& array : records->columns()) arrays.push_back(take_from(*array, rows));
  return arrow::RecordBatch::Make(records->schema(), std::ssize(rows), arrays);
}

Records concatenate(const std::vector<Records>& parts) {
  return checked(arrow::ConcatenateRecordBatches(parts, memory_pool()));
}

Records records_of_text(const std::vector<std::string_view>& rows) {
  std::int64_t bytes = 0;
  for (const std::string_view row : rows) bytes += std::ssize(row);
  arrow::LargeBinaryBuilder builder(memory_pool());
  check(builder.ReserveData(bytes));
  for (const std::string_view row : rows) check(builder.Append(row));
  return arrow::RecordBatch::Make(arrow::schema({arrow::field("text", builder.type())}),
                                  std::ssize(rows), {checked(builder.Finish())});
}

std::string_view text_of(const Records& records, std::size_t row) {
  return texts_of(records).GetView(static_cast<std::int64_t>(row));
}

std::string_view text_of(const Records& records) {
  return {text_of(records, 0).begin(), text_of(records, size_of(records) - 1).end()};
}

std::size_t size_of(const Records& records) {
  return static_cast<std::size_t>(records->num_rows());
}

}  // namespace densketch::input
