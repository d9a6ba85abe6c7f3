#include "input/encoders.h"

#include <arrow/array/builder_primitive.h>
#include <arrow/io/compressed.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>
#include <arrow/util/compression.h>
#include <parquet/arrow/writer.h>
#include <parquet/properties.h>

#include <cmath>

#include "input/arrow_support.h"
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

std::shared_ptr<arrow::Schema> schema_of(std::span<const Field> columns) {
  arrow::FieldVector fields;
  for (const Field& column : columns) {
    fields.push_back(arrow::field(
        printable(column.name, /*keep_line_ends=*/true),
        is_calendar(column.kind) ? arrow::timestamp(arrow::TimeUnit::MICRO) : arrow::float64()));
  }
  return arrow::schema(fields);
}

template <class Builder>
std::shared_ptr<arrow::Array> build(Builder builder, std::span<const double> values, auto stored) {
  check(builder.Reserve(std::ssize(values)));
  for (const double value : values) {
    std::isnan(value) ? builder.UnsafeAppendNull() : builder.UnsafeAppend(stored(value));
  }
  return checked(builder.Finish());
}

std::shared_ptr<arrow::RecordBatch> to_arrow(const Batch& batch,
                                             const std::shared_ptr<arrow::Schema>& schema) {
  arrow::ArrayVector arrays;
  for (const auto& field : schema->fields()) {
    const std::span values(static_cast<const double*>(batch.columns[arrays.size()].data),
                           batch.rows);
    arrays.push_back(field->type()->id() == arrow::Type::TIMESTAMP
                         ? build(arrow::TimestampBuilder(field->type(), memory_pool()), values,
                                 [](double seconds) { return std::llround(seconds * 1e6); })
                         : build(arrow::DoubleBuilder(memory_pool()), values, std::identity()));
  }
  return arrow::RecordBatch::Make(schema, static_cast<std::int64_t>(batch.rows), arrays);
}

template <class Writer>
Encoder<Batch> encoder_of(const std::shared_ptr<Writer>& writer,
                          const std::shared_ptr<arrow::Schema>& schema) {
  return {[=](const Batch& batch) { check(writer->WriteRecordBatch(*to_arrow(batch, schema))); },
          [=] { check(writer->Close()); }};
}

}  // namespace

Encoder<std::string_view> compressor(const std::string& codec, ByteSink sink) {
  // gzip's default, its highest level, is several times slower for a few per cent.
  constexpr int level = 3;
  const auto type = checked(arrow::util::Codec::GetCompressionType(codec));
  const auto stream = checked(arrow::io::CompressedOutputStream::Make(
      checked(arrow::util::Codec::Create(type, level)).get(),
      std::make_shared<SinkStream>(std::move(sink))));
  return {[=](std::string_view bytes) { check(stream->Write(bytes)); },
          [=] { check(stream->Close()); }};
}

Encoder<Batch> parquet_encoder(std::span<const Field> columns, ByteSink sink) {
  const auto schema = schema_of(columns);
  // A row group is held in memory until it is full.
  const auto group_rows = static_cast<std::int64_t>(4 * rows_per_chunk(columns.size()));
  const auto properties = parquet::WriterProperties::Builder()
                              .memory_pool(memory_pool())
                              ->compression(arrow::Compression::SNAPPY)
                              ->disable_dictionary()
                              ->max_row_group_length(group_rows)
                              ->build();
  return encoder_of<parquet::arrow::FileWriter>(
      checked(parquet::arrow::FileWriter::Open(
          *schema, memory_pool(), std::make_shared<SinkStream>(std::move(sink)), properties)),
      schema);
}

Encoder<Batch> arrow_encoder(std::span<const Field> columns, ByteSink sink) {
  const auto schema = schema_of(columns);
  return encoder_of(
      checked(arrow::ipc::MakeFileWriter(std::make_shared<SinkStream>(std::move(sink)), schema)),
      schema);
}

}  // namespace densketch::input
