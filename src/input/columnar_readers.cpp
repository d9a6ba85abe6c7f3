#include <arrow/array.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/file_reader.h>

#include <numeric>

#include "base/threads.h"
#include "input/arrays.h"
#include "input/arrow_support.h"
#include "input/reader.h"

namespace densketch::input {
namespace {

class ParquetReader final : public Reader {
 public:
  explicit ParquetReader(Source& source) {
    // Pages are read as they are needed, since a row group can be of any size.
    parquet::ReaderProperties properties(memory_pool());
    properties.enable_buffered_stream();
    properties.set_page_checksum_verification(true);
    parquet::ArrowReaderProperties arrow_properties;
    arrow_properties.set_pre_buffer(false);

    parquet::arrow::FileReaderBuilder builder;
    check(builder.Open(source.random_access(), properties));
    file_ = checked(builder.memory_pool(memory_pool())->properties(arrow_properties)->Build());
    for (const auto& column : file_->manifest().schema_fields) add_field(layout_, *column.field);
  }

  Scan scan(const std::vector<Field>& fields) override {
    std::vector<int> groups(static_cast<std::size_t>(file_->num_row_groups()));
    std::iota(groups.begin(), groups.end(), 0);
    file_->set_batch_size(static_cast<std::int64_t>(rows_per_chunk(fields.size())));

    // Each column has a reader of its own, so that they are decompressed side by side.
    std::vector<std::shared_ptr<arrow::RecordBatchReader>> readers;
    arrow::FieldVector arrow_fields;
    for (const Field& field : fields) {
      const auto& column = file_->manifest().schema_fields[field.position];
      check_readable(*column.field);
      arrow_fields.push_back(column.field);
      readers.push_back(checked(file_->GetRecordBatchReader(groups, {column.column_index})));
    }
    const auto total = static_cast<double>(file_->parquet_reader()->metadata()->num_rows());

    return [readers, total, schema = arrow::schema(arrow_fields),
            done = 0.0]() mutable -> std::optional<Task> {
      arrow::ArrayVector arrays(readers.size());
      for_each_task(readers.size(), [&](std::size_t i) {
        if (const auto batch = checked(readers[i]->Next())) arrays[i] = batch->column(0);
      });
      if (std::ranges::count(arrays, nullptr) > 0) return std::nullopt;
      const auto batch = arrow::RecordBatch::Make(schema, arrays.front()->length(), arrays);
      check(batch->Validate());
      done += static_cast<double>(batch->num_rows());
      return task_of(batch, done / total);
    };
  }

 private:
  std::unique_ptr<parquet::arrow::FileReader> file_;
};

/// Both of Arrow's IPC formats. The file format is the stream format between a mark and an index,
/// but not every writer keeps to that, so it is read through its index.
class ArrowReader final : public Reader {
 public:
  explicit ArrowReader(Source& source) : source_(source) {
    if (source.head().starts_with("ARROW1")) file_ = source.random_access();
    schema_ = open({}).schema;
    for (const auto& field : schema_->fields()) add_field(layout_, *field);
  }

  Scan scan(const std::vector<Field>& fields) override {
    std::vector<int> positions;
    for (const Field& field : fields) {
      positions.push_back(static_cast<int>(field.position));
      check_readable(*schema_->field(positions.back()));
    }
    // Arrow gives the included columns in the file's order.
    std::vector<int> order;
    order.reserve(positions.size());
    for (const int position : positions) {
      order.push_back(static_cast<int>(
          std::ranges::count_if(positions, [&](int other) { return other < position; })));
    }

    return [batches = open(positions), order, offset = std::int64_t{0},
            batch = std::shared_ptr<arrow::RecordBatch>()]() mutable -> std::optional<Task> {
      while (!batch || offset >= batch->num_rows()) {
        batch = batches.next();
        if (!batch) return std::nullopt;
        check(batch->ValidateFull());
        batch = checked(batch->SelectColumns(order));
        offset = 0;
      }
      const auto slice =
          batch->Slice(offset, static_cast<std::int64_t>(rows_per_chunk(order.size())));
      offset += slice->num_rows();
      return task_of(slice, batches.progress());
    };
  }

 private:
  struct Batches {
    std::shared_ptr<arrow::Schema> schema;
    std::function<std::shared_ptr<arrow::RecordBatch>()> next;
    std::function<std::optional<double>()> progress;
  };

  Batches open(const std::vector<int>& positions) {
    auto options = arrow::ipc::IpcReadOptions::Defaults();
    options.memory_pool = memory_pool();
    options.included_fields = positions;
    options.use_threads = false;
    if (!file_) {
      const auto stream = checked(arrow::ipc::RecordBatchStreamReader::Open(
          as_stream(std::bind_front(&Source::read, &source_)), options));
      return {stream->schema(), [stream] { return checked(stream->Next()); },
              [this] { return source_.progress(); }};
    }
    const auto file = checked(arrow::ipc::RecordBatchFileReader::Open(file_, options));
    const auto done = std::make_shared<int>(0);
    const int total = file->num_record_batches();
    return {file->schema(),
            [=] { return *done < total ? checked(file->ReadRecordBatch((*done)++)) : nullptr; },
            [=] { return static_cast<double>(*done) / total; }};
  }

  Source& source_;
  std::shared_ptr<arrow::io::RandomAccessFile> file_;
  std::shared_ptr<arrow::Schema> schema_;
};

}  // namespace

std::unique_ptr<Reader> open_parquet(Source& source) {
  return std::make_unique<ParquetReader>(source);
}

std::unique_ptr<Reader> open_arrow(Source& source) { return std::make_unique<ArrowReader>(source); }

}  // namespace densketch::input
