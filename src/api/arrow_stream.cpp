#include "densketch/arrow_stream.h"

#include <cmath>
#include <cstring>
#include <optional>

#include "api/arrow_arrays.h"
#include "base/numbers.h"
#include "densketch/error.h"
#include "summary/block.h"

namespace densketch {
namespace {

/// The scale of a 128-bit decimal's format, "d:precision,scale[,128]".
std::optional<int> decimal_scale(const std::string& format) {
  const std::size_t comma = format.find(',');
  if (!format.starts_with("d:") || comma == std::string::npos) return {};
  if (format.rfind(',') != comma && !format.ends_with(",128")) return {};
  return std::stoi(format.substr(comma + 1));
}

bool holds_numbers(const std::string& format) {
  if (format.size() != 1) return decimal_scale(format).has_value();
  return format == "b" || format == "n" || type_letters.find(format) != std::string_view::npos;
}

/// Rows [first, first + count) of an array. Types that a `Column` lacks are converted in `spare`.
Column view(const ArrowArray& array, const std::string& format, std::size_t first,
            std::size_t count, std::vector<double>& spare) {
  if (format == "n") {
    spare.assign(count, not_a_number);
    return {.data = spare.data()};
  }
  first += static_cast<std::size_t>(array.offset);
  const auto* bytes = static_cast<const char*>(array.buffers[1]);
  Column column{.validity = array.null_count != 0
                                ? static_cast<const std::uint8_t*>(array.buffers[0])
                                : nullptr,
                .validity_offset = first};
  if (const std::size_t type = type_letters.find(format); type != std::string_view::npos) {
    column.type = static_cast<Type>(type);
    column.stride = type_sizes[type];
    column.data = bytes + static_cast<std::ptrdiff_t>(first) * column.stride;
    return column;
  }
  spare.resize(count);
  column.data = spare.data();
  if (const std::optional<int> scale = decimal_scale(format)) {
    const double unit = std::pow(10.0, *scale);
    for (std::size_t i = 0; i < count; ++i) {
      __int128 digits = 0;
      std::memcpy(&digits, bytes + (first + i) * sizeof digits, sizeof digits);
      spare[i] = static_cast<double>(digits) / unit;
    }
  } else {
    for (std::size_t i = 0; i < count; ++i) spare[i] = bit_at(bytes, first + i) ? 1 : 0;
  }
  return column;
}

/// Makes a column missing wherever the whole row is null.
Column without_null_rows(const Column& column, const ArrowArray& table,
                         std::vector<double>& spare) {
  std::vector<double> values(static_cast<std::size_t>(table.length));
  convert(column, 0, values.size(), values.data());
  spare = std::move(values);
  return {.data = spare.data(),
          .validity = static_cast<const std::uint8_t*>(table.buffers[0]),
          .validity_offset = static_cast<std::size_t>(table.offset)};
}

}  // namespace

ArrowReader::ArrowReader(ArrowArrayStream& stream) : stream_(stream) {
  Owned<ArrowSchema> schema;
  check(stream.get_schema(&stream, &schema));
  is_table_ = std::string_view(schema.format) == "+s";
  for (std::int64_t j = 0; j < (is_table_ ? schema.n_children : 1); ++j) {
    const ArrowSchema& field = is_table_ ? *schema.children[j] : schema;
    names_.emplace_back(is_table_ && field.name != nullptr ? field.name : "");
    // A dictionary's format is that of its codes, which are not its values.
    formats_.emplace_back(field.dictionary != nullptr ? "dictionary" : field.format);
  }
  if (schema.dictionary != nullptr) {
    index_format_ = schema.format;
    dictionary_format_ = schema.dictionary->format;
  }
}

void ArrowReader::read(std::span<const std::size_t> chosen,
                       const std::function<void(const Batch&)>& visit) {
  for (const std::size_t j : chosen) {
    if (holds_numbers(formats_.at(j))) continue;
    throw Error("column \"" + names_[j] + "\" does not hold numbers; select the columns that do");
  }
  std::vector<std::vector<double>> spares(chosen.size());
  for (;;) {
    Owned<ArrowArray> array;
    check(stream_.get_next(&stream_, &array));
    if (array.release == nullptr) return;
    if (array.length == 0) continue;
    Batch batch{.rows = static_cast<std::size_t>(array.length)};
    const auto first = static_cast<std::size_t>(is_table_ ? array.offset : 0);
    for (std::size_t k = 0; k < chosen.size(); ++k) {
      const ArrowArray& values = is_table_ ? *array.children[chosen[k]] : array;
      Column column = view(values, formats_[chosen[k]], first, batch.rows, spares[k]);
      if (is_table_ && array.null_count != 0) column = without_null_rows(column, array, spares[k]);
      batch.columns.push_back(column);
    }
    visit(batch);
  }
}

void ArrowReader::check(int status) const {
  if (status == 0) return;
  const char* cause = stream_.get_last_error(&stream_);
  throw Error(std::string("cannot read the Arrow stream: ") +
              (cause != nullptr ? cause : "unknown"));
}

}  // namespace densketch
