#include <arrow/array.h>
#include <arrow/buffer.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "input/arrow/arrays.h"
#include "input/arrow/support.h"
#include "input/reader.h"
#include "input/text.h"

// The format is described in NumPy's manual, under numpy.lib.format.

namespace densketch::input {
namespace {

/// The text that follows `key` in the header's dictionary, from `open` to `close`.
std::string_view entry(std::string_view header, std::string_view key, char open, char close) {
  const std::size_t start = header.find(open, header.find(':', header.find(key)));
  if (start == std::string_view::npos) throw Error("has a damaged .npy header");
  return header.substr(start + 1, header.find(close, start + 1) - start - 1);
}

std::shared_ptr<arrow::DataType> type_of(std::string_view code) {
  const std::map<std::string_view, std::shared_ptr<arrow::DataType>> types = {
      {"<f8", arrow::float64()}, {"<f4", arrow::float32()}, {"<f2", arrow::float16()},
      {"<i8", arrow::int64()},   {"<i4", arrow::int32()},   {"<i2", arrow::int16()},
      {"<u8", arrow::uint64()},  {"<u4", arrow::uint32()},  {"<u2", arrow::uint16()},
      {"|i1", arrow::int8()},    {"|u1", arrow::uint8()},   {"|b1", arrow::uint8()}};
  if (!types.contains(code)) throw Error("is not an array of plain little-endian numbers");
  return types.at(code);
}

std::vector<std::int64_t> shape_of(std::string_view text) {
  std::vector<std::int64_t> shape;
  for (const std::string_view part : split(text, ',')) {
    const std::string_view digits = trimmed(part);
    if (!digits.empty()) std::from_chars(digits.begin(), digits.end(), shape.emplace_back(-1));
  }
  if (shape.size() == 1) shape.push_back(1);
  if (shape.size() != 2 || shape[0] < 0 || shape[1] < 1) {
    throw Error(fmt::format("has shape {}, which is not that of a table", in_quotes(text)));
  }
  return shape;
}

class NpyReader final : public TypedReader {
 public:
  explicit NpyReader(Source& source) {
    source.extend_head_until([](std::string_view /*head*/) { return false; });
    file_ = source.random_access();
    // The header ends at the first line feed after the brace that opens its dictionary.
    const std::string_view head = source.head();
    const std::string_view header = head.substr(0, head.find('\n', head.find("{'")) + 1);
    start_ = std::ssize(header);
    type_ = type_of(entry(header, "'descr'", '\'', '\''));
    by_column_ = entry(header, "'fortran_order'", ' ', ',') == "True";
    const std::vector<std::int64_t> shape = shape_of(entry(header, "'shape'", '(', ')'));
    rows_ = shape[0];
    // One column too many is enough for the table to be refused.
    width_ = std::min<std::int64_t>(shape[1], max_table_columns + 1);
    if ((checked(file_->GetSize()) - start_) / type_->byte_width() / width_ < rows_) {
      throw Error("is cut short");
    }
    layout_.named = false;
    for (std::int64_t i = 0; i < width_; ++i) add_column(arrow::field("", type_));
  }

 private:
  Scan scan_batches(const std::vector<std::size_t>& positions, MakeTask make_task) override {
    const auto step = static_cast<std::int64_t>(rows_per_chunk(layout_.names.size()));
    return [this, positions, make_task, step,
            done = std::int64_t{0}]() mutable -> std::optional<Task> {
      if (done == rows_) return std::nullopt;
      const auto batch = read(positions, done, std::min(step, rows_ - done));
      done += batch->num_rows();
      return make_task(batch, static_cast<double>(done) / static_cast<double>(rows_));
    };
  }

  Records read(const std::vector<std::size_t>& positions, std::int64_t first,
               std::int64_t rows) const {
    const std::int64_t size = type_->byte_width();
    const auto items = [&](std::int64_t from, std::int64_t count) {
      return checked(file_->ReadAt(start_ + from * size, count * size));
    };
    const auto whole_rows = by_column_ ? nullptr : items(first * width_, rows * width_);
    const auto column = [&](std::int64_t position) -> std::shared_ptr<arrow::Buffer> {
      if (by_column_) return items(position * rows_ + first, rows);
      auto values = checked(arrow::AllocateBuffer(rows * size, memory_pool()));
      for (std::int64_t row = 0; row < rows; ++row) {
        std::copy_n(whole_rows->data() + (row * width_ + position) * size, size,
                    values->mutable_data() + row * size);
      }
      return values;
    };

    arrow::ArrayDataVector arrays;
    for (const std::size_t position : positions) {
      const auto values = column(static_cast<std::int64_t>(position));
      arrays.push_back(arrow::ArrayData::Make(type_, rows, {nullptr, values}));
    }
    const arrow::FieldVector schema(positions.size(), arrow::field("", type_));
    return arrow::RecordBatch::Make(arrow::schema(schema), rows, arrays);
  }

  std::shared_ptr<arrow::io::RandomAccessFile> file_;
  std::shared_ptr<arrow::DataType> type_;
  bool by_column_ = false;
  std::int64_t start_ = 0;
  std::int64_t rows_ = 0;
  std::int64_t width_ = 0;
};

}  // namespace

std::unique_ptr<Reader> open_npy(Source& source) { return std::make_unique<NpyReader>(source); }

}  // namespace densketch::input
