#include <arrow/array.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/file_reader.h>

#include <numeric>
#include <utility>

#include "base/threads.h"
#include "input/arrow/arrays.h"
#include "input/arrow/support.h"
#include "input/reader.h"

namespace densketch::input {
namespace {

/// Adds the columns of the file in which a field is stored: several, if it is nested.
void add_leaves(const parquet::arrow::SchemaField& field, std::vector<int>& leaves) {
  if (field.is_leaf()) leaves.push_back(field.column_index);
  for (const auto& child : field.children) add_leaves(child, leaves);
}

/// Reads one column of a Parquet file.
struct ColumnStream {
  std::shared_ptr<arrow::RecordBatchReader> reader;
  /// Read and not yet used. Columns fall out of step, as a new dictionary starts a new array.
  std::shared_ptr<arrow::Array> ahead = {};

  std::int64_t rows_ahead() const { return ahead ? ahead->length() : 0; }

  void refill() {
    if (rows_ahead() > 0) return;
    if (const auto batch = checked(reader->Next())) ahead = batch->column(0);
  }

  std::shared_ptr<arrow::Array> next(std::int64_t rows) {
    return std::exchange(ahead, ahead->Slice(rows))->Slice(0, rows);
  }
};

class ParquetReader final : public TypedReader {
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
    for (const auto& column : file_->manifest().schema_fields) add_column(column.field);
  }

 private:
  Scan scan_batches(const std::vector<std::size_t>& positions, MakeTask make_task) override {
    std::vector<int> groups(static_cast<std::size_t>(file_->num_row_groups()));
    std::iota(groups.begin(), groups.end(), 0);
    file_->set_batch_size(static_cast<std::int64_t>(rows_per_chunk(positions.size())));

    // Each column has a reader of its own, so that they are decompressed side by side.
    std::vector<ColumnStream> columns;
    arrow::FieldVector fields;
    for (const std::size_t position : positions) {
      std::vector<int> leaves;
      add_leaves(file_->manifest().schema_fields[position], leaves);
      columns.push_back({checked(file_->GetRecordBatchReader(groups, leaves))});
      fields.push_back(arrow_fields()[position]);
    }
    const auto total = static_cast<double>(file_->parquet_reader()->metadata()->num_rows());

    return [columns, total, make_task, schema = arrow::schema(fields),
            done = 0.0]() mutable -> std::optional<Task> {
      for_each_task(columns.size(), [&](std::size_t i) { columns[i].refill(); });
      const auto shortest = std::ranges::min_element(columns, {}, &ColumnStream::rows_ahead);
      if (shortest == columns.end() || shortest->rows_ahead() == 0) return std::nullopt;
      const std::int64_t rows = shortest->rows_ahead();
      arrow::ArrayVector arrays;
      arrays.reserve(columns.size());
      for (ColumnStream& column : columns) arrays.push_back(column.next(rows));
      const auto batch = arrow::RecordBatch::Make(schema, rows, arrays);
      check(batch->Validate());
      done += static_cast<double>(rows);
      return make_task(batch, done / total);
    };
  }

  std::unique_ptr<parquet::arrow::FileReader> file_;
};

/// Both of Arrow's IPC formats. The file format is the stream format between a mark and an index,
/// but not every writer keeps to that, so it is read through its index.
class ArrowReader final : public TypedReader {
 public:
  explicit ArrowReader(Source& source) : source_(source) {
    if (source.head().starts_with("ARROW1")) file_ = source.random_access();
    const Batches batches = open({});
    for (const auto& field : batches.schema->fields()) add_column(field);
  }

 private:
  Scan scan_batches(const std::vector<std::size_t>& positions, MakeTask make_task) override {
    // Arrow gives the included columns in the file's order.
    std::vector<int> order;
    order.reserve(positions.size());
    for (const std::size_t position : positions) {
      order.push_back(static_cast<int>(
          std::ranges::count_if(positions, [&](std::size_t other) { return other < position; })));
    }

    return [batches = open({positions.begin(), positions.end()}), order, make_task,
            offset = std::int64_t{0},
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
      return make_task(slice, batches.progress());
    };
  }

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
};

}  // namespace

std::unique_ptr<Reader> open_parquet(Source& source) {
  return std::make_unique<ParquetReader>(source);
}

std::unique_ptr<Reader> open_arrow(Source& source) { return std::make_unique<ArrowReader>(source); }

}  // namespace densketch::input
