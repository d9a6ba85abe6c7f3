#include "input/arrow/encoders.h"

#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/compute/cast.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>
#include <arrow/util/thread_pool.h>
#include <parquet/arrow/writer.h>
#include <parquet/properties.h>

#include <array>
#include <cmath>

#include "base/threads.h"
#include "input/arrow/support.h"
#include "input/cells/speller.h"
#include "input/reader.h"
#include "input/text.h"

namespace densketch::input {
namespace {

/// Arrow's writers also write from their destructors, where an exception would end the process,
/// so the sink's errors travel as statuses.
class SinkStream final : public arrow::io::OutputStream {
 public:
  explicit SinkStream(ByteSink sink) : sink_(std::move(sink)) {}

  arrow::Status Write(const void* data, std::int64_t size) override {
    try {
      sink_({static_cast<const char*>(data), static_cast<std::size_t>(size)});
    } catch (const Error& error) {
      return arrow::Status::IOError(error.what());
    }
    position_ += size;
    return arrow::Status::OK();
  }

  arrow::Result<std::int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

 private:
  ByteSink sink_;
  std::int64_t position_ = 0;
};

std::shared_ptr<arrow::Field> field_of(const std::string& name,
                                       std::shared_ptr<arrow::DataType> type) {
  return arrow::field(printable(name, /*keep_line_ends=*/true), std::move(type));
}

std::shared_ptr<arrow::DataType> type_of(const Field& column) {
  if (is_calendar(column.kind)) return arrow::timestamp(arrow::TimeUnit::MICRO);
  if (column.kind == Kind::address || !column.labels.empty()) return arrow::utf8();
  return column.is_whole ? arrow::int64() : arrow::float64();
}

std::shared_ptr<arrow::Schema> schema_of(std::span<const Field> columns) {
  arrow::FieldVector fields;
  for (const Field& column : columns) fields.push_back(field_of(column.name, type_of(column)));
  return arrow::schema(fields);
}

template <class Builder>
std::shared_ptr<arrow::Array> build(Builder builder, std::span<const double> values, auto stored) {
  std::vector<typename Builder::value_type> converted(values.size());
  std::vector<std::uint8_t> is_present(values.size());
  for (std::size_t row = 0; row < values.size(); ++row) {
    is_present[row] = std::isnan(values[row]) ? 0 : 1;
    converted[row] = stored(is_present[row] == 1 ? values[row] : 0);
  }
  const bool has_gaps = std::ranges::find(is_present, 0) != is_present.end();
  check(builder.AppendValues(converted.data(), std::ssize(values),
                             has_gaps ? is_present.data() : nullptr));
  return checked(builder.Finish());
}

std::shared_ptr<arrow::Array> build_texts(const Rows& rows, std::size_t column,
                                          const Field& field) {
  std::vector<std::string> labels = field.labels;
  for (std::string& label : labels) label = printable(label, /*keep_line_ends=*/true);
  Speller& speller = Speller::of_this_thread();
  std::array<char, Speller::room> address{};
  arrow::StringBuilder builder(memory_pool());
  check(builder.Reserve(static_cast<std::int64_t>(rows.rows)));
  for (std::size_t row = 0; row < rows.rows; ++row) {
    const double value = static_cast<const double*>(rows.columns[column].data)[row];
    if (std::isnan(value)) {
      builder.UnsafeAppendNull();
      continue;
    }
    std::string_view text =
        labels.empty() ? rows.spelling(column, row) : labels[static_cast<std::size_t>(value)];
    if (text.empty())
      text = {address.data(), speller.put(address.data(), value, Notation::address)};
    check(builder.Append(text));
  }
  return checked(builder.Finish());
}

std::shared_ptr<arrow::Array> to_arrow(const Rows& rows, std::size_t column, const Field& field) {
  const auto type = type_of(field);
  const std::span values(static_cast<const double*>(rows.columns[column].data), rows.rows);
  switch (type->id()) {
    case arrow::Type::TIMESTAMP:
      return build(arrow::TimestampBuilder(type, memory_pool()), values,
                   [](double seconds) { return std::llrint(seconds * 1e6); });
    case arrow::Type::INT64:
      return build(arrow::Int64Builder(memory_pool()), values,
                   [](double whole) { return static_cast<std::int64_t>(whole); });
    case arrow::Type::STRING:
      return build_texts(rows, column, field);
    default:
      return build(arrow::DoubleBuilder(memory_pool()), values, std::identity());
  }
}

Records to_arrow(const WholeTable& table) {
  arrow::FieldVector fields;
  arrow::ArrayVector arrays;
  for (const WholeColumn& column : table) {
    fields.push_back(field_of(column.name, arrays.emplace_back(column.to_array())->type()));
  }
  return arrow::RecordBatch::Make(arrow::schema(fields), arrays.front()->length(), arrays);
}

/// Polars keeps categories as string views, which Arrow cannot write to Parquet.
std::shared_ptr<arrow::Array> without_viewed_categories(std::shared_ptr<arrow::Array> array) {
  const auto* type =
      array ? dynamic_cast<const arrow::DictionaryType*>(array->type().get()) : nullptr;
  if (type == nullptr || type->value_type()->id() != arrow::Type::STRING_VIEW) return array;
  return checked(arrow::compute::Cast(
      *array, arrow::dictionary(type->index_type(), arrow::utf8(), type->ordered())));
}

template <class Writer>
Encoder<Records> encoder_of(const std::shared_ptr<Writer>& writer) {
  return {[=](const Records& records) { check(writer->WriteRecordBatch(*records)); },
          [=] { check(writer->Close()); }};
}

Encoder<Records> open_parquet_writer(const std::shared_ptr<arrow::Schema>& schema, ByteSink sink) {
  // A row group is held in memory until it is full.
  const auto group_rows = static_cast<std::int64_t>(4 * rows_per_chunk(schema->fields().size()));
  parquet::WriterProperties::Builder properties;
  properties.memory_pool(memory_pool())
      ->compression(arrow::Compression::SNAPPY)
      ->max_row_group_length(group_rows);
  // Numbers compress about as well without a dictionary, and sooner.
  for (const auto& field : schema->fields()) {
    if (arrow::is_primitive(field->type()->id())) properties.disable_dictionary(field->name());
  }
  // Parquet's own types have no room for a time zone, or for categories.
  parquet::ArrowWriterProperties::Builder arrow_properties;
  arrow_properties.store_schema();
  // Columns are encoded side by side, which the writer can do only on Arrow's own threads.
  check(arrow::SetCpuThreadPoolCapacity(static_cast<int>(thread_count())));
  arrow_properties.set_use_threads(thread_count() > 1 && schema->num_fields() > 1);
  return encoder_of<parquet::arrow::FileWriter>(checked(parquet::arrow::FileWriter::Open(
      *schema, memory_pool(), std::make_shared<SinkStream>(std::move(sink)), properties.build(),
      arrow_properties.build())));
}

Encoder<Records> open_arrow_writer(const std::shared_ptr<arrow::Schema>& schema, ByteSink sink) {
  return encoder_of(
      checked(arrow::ipc::MakeFileWriter(std::make_shared<SinkStream>(std::move(sink)), schema)));
}

Encoder<Rows> encode_numbers(auto open, std::span<const Field> columns, ByteSink sink) {
  const Encoder<Records> writer = open(schema_of(columns), std::move(sink));
  return {[writer, fields = std::vector(columns.begin(), columns.end())](const Rows& rows) {
            writer.write(records_of(rows, fields));
          },
          writer.finish};
}

void write_whole(auto open, const WholeTable& table, ByteSink sink) {
  const Records records = to_arrow(table);
  const Encoder<Records> writer = open(records->schema(), std::move(sink));
  writer.write(records);
  writer.finish();
}

}  // namespace

Records records_of(const Rows& rows, std::span<const Field> columns) {
  arrow::ArrayVector arrays(columns.size());
  for_each_task(arrays.size(), [&](std::size_t i) { arrays[i] = to_arrow(rows, i, columns[i]); });
  return arrow::RecordBatch::Make(schema_of(columns), static_cast<std::int64_t>(rows.rows), arrays);
}

Encoder<Rows> parquet_encoder(std::span<const Field> columns, ByteSink sink) {
  return encode_numbers(open_parquet_writer, columns, std::move(sink));
}

Encoder<Rows> arrow_encoder(std::span<const Field> columns, ByteSink sink) {
  return encode_numbers(open_arrow_writer, columns, std::move(sink));
}

void write_parquet(const WholeTable& table, const ByteSink& sink) {
  WholeTable writable = table;
  for (WholeColumn& column : writable) column.array = without_viewed_categories(column.array);
  write_whole(open_parquet_writer, writable, sink);
}

void write_arrow(const WholeTable& table, const ByteSink& sink) {
  write_whole(open_arrow_writer, table, sink);
}

}  // namespace densketch::input
