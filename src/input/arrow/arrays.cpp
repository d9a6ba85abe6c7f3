#include "input/arrow/arrays.h"

#include <arrow/array.h>
#include <arrow/record_batch.h>
#include <arrow/util/decimal.h>
#include <arrow/util/float16.h>
#include <arrow/visit_array_inline.h>
#include <fmt/format.h>

#include <array>

#include "input/arrow/support.h"
#include "input/cells/times.h"
#include "input/text.h"

namespace densketch::input {
namespace {

/// What a type's values are, or `empty` if they cannot be read.
Kind kind_of(const arrow::DataType& type) {
  const arrow::Type::type id = type.id();
  if (id == arrow::Type::DICTIONARY) {
    return kind_of(*static_cast<const arrow::DictionaryType&>(type).value_type());
  }
  if (id == arrow::Type::TIMESTAMP) return Kind::timestamp;
  if (arrow::is_date(id)) return Kind::date;
  if (arrow::is_time(id)) return Kind::time_of_day;
  if (arrow::is_base_binary_like(id) || arrow::is_binary_view_like(id)) return Kind::text;
  const bool is_number = arrow::is_numeric(id) || arrow::is_decimal(id) || id == arrow::Type::NA ||
                         id == arrow::Type::BOOL || id == arrow::Type::DURATION;
  return is_number ? Kind::number : Kind::empty;
}

/// A stored value as a number. Times and durations are in seconds.
template <class Array>
double number_at(const Array& array, std::int64_t row) {
  using Type = Array::TypeClass;
  const auto& type = static_cast<const Type&>(*array.type());
  if constexpr (arrow::is_decimal_type<Type>::value) {
    return typename arrow::TypeTraits<Type>::CType(array.GetValue(row)).ToDouble(type.scale());
  } else if constexpr (std::is_same_v<Type, arrow::HalfFloatType>) {
    return arrow::util::Float16::FromBits(array.Value(row)).ToDouble();
  } else if constexpr (std::is_same_v<Type, arrow::Date32Type>) {
    return static_cast<double>(array.Value(row)) * seconds_a_day;
  } else if constexpr (std::is_same_v<Type, arrow::Date64Type>) {
    return static_cast<double>(array.Value(row)) / 1e3;
  } else if constexpr (requires { type.unit(); }) {
    constexpr std::array ticks_a_second = {1.0, 1e3, 1e6, 1e9};
    return static_cast<double>(array.Value(row)) / ticks_a_second.at(type.unit());
  } else {
    return static_cast<double>(array.Value(row));
  }
}

template <class Type>
concept Numeric =
    arrow::is_decimal_type<Type>::value || std::is_arithmetic_v<typename Type::c_type>;

/// Arrow calls `Visit` with the values in their own type.
struct Unwrapper {
  RawColumn& column;
  const arrow::Array& rows;
  /// The rows again, if they are indices into the values and not the values themselves.
  const arrow::DictionaryArray* indices;

  template <class Array>
  arrow::Status Visit(const Array& values) {  // NOLINT(readability-identifier-naming)
    if constexpr (Numeric<typename Array::TypeClass>) {
      if (indices == nullptr) return copy_numbers(values);
    }
    for (std::int64_t row = 0; row < rows.length(); ++row) {
      const std::int64_t at = indices == nullptr ? row : indices->GetValueIndex(row);
      [[maybe_unused]] const bool is_null =
          rows.IsNull(row) || (indices != nullptr && values.IsNull(at));
      if constexpr (Numeric<typename Array::TypeClass>) {
        column.numbers.push_back(is_null ? missing_value : number_at(values, at));
      } else if constexpr (requires { std::string_view(values.GetView(at)); }) {
        column.cells.push_back(is_null ? "" : values.GetView(at));
      } else {
        column.numbers.push_back(missing_value);
      }
    }
    return arrow::Status::OK();
  }

  /// The commonest case, in a loop that vectors can run.
  arrow::Status copy_numbers(const auto& values) {
    const std::int64_t count = values.length();
    column.numbers.resize(static_cast<std::size_t>(count));
    double* const numbers = column.numbers.data();
    for (std::int64_t row = 0; row < count; ++row) numbers[row] = number_at(values, row);
    if (values.null_count() == 0) return arrow::Status::OK();
    for (std::int64_t row = 0; row < count; ++row) {
      if (values.IsNull(row)) numbers[row] = missing_value;
    }
    return arrow::Status::OK();
  }
};

/// Text is viewed, so the array must outlive the column.
RawColumn column_of(const arrow::Array& array) {
  RawColumn column{kind_of(*array.type())};
  const auto* indices = dynamic_cast<const arrow::DictionaryArray*>(&array);
  Unwrapper unwrapper{column, array, indices};
  check(arrow::VisitArrayInline(indices == nullptr ? array : *indices->dictionary(), &unwrapper));
  return column;
}

Chunk chunk_of(const arrow::ArrayVector& arrays, const Records& owner) {
  Chunk chunk{.rows = size_of(owner), .lines = size_of(owner), .owner = owner};
  for (const auto& array : arrays) chunk.columns.push_back(column_of(*array));
  return chunk;
}

}  // namespace

void TypedReader::add_column(std::shared_ptr<arrow::Field> field) {
  const bool is_data = kind_of(*field->type()) == Kind::number &&
                       field->type()->id() != arrow::Type::BOOL &&
                       !field->name().starts_with("__index_level_");  // pandas' row names
  if (kind_of(*field->type()) == Kind::empty) layout_.nested.insert(arrow_fields_.size());
  layout_.add(field->name(), is_data ? Role::data : Role::label);
  arrow_fields_.push_back(std::move(field));
}

Scan TypedReader::scan(const std::vector<Field>& fields) {
  std::vector<std::size_t> positions;
  for (const Field& field : fields) {
    positions.push_back(field.position);
    const arrow::Field& stored = *arrow_fields_[field.position];
    if (kind_of(*stored.type()) != Kind::empty) continue;
    throw Error(fmt::format("column {} holds values of type {}, not numbers",
                            in_quotes(stored.name()), stored.type()->name()));
  }
  return scan_batches(positions, [](const Records& batch, std::optional<double> progress) {
    return Task{[batch] { return chunk_of(batch->columns(), batch); }, progress};
  });
}

Scan TypedReader::scan_whole() {
  return scan_batches(layout_.positions(),
                      [](const Records& batch, std::optional<double> progress) {
                        const auto decode = [batch] {
                          Chunk chunk = chunk_of({}, batch);
                          chunk.keep = std::bind_front(take, batch);
                          return chunk;
                        };
                        return Task{decode, progress};
                      });
}

Unpacker typed_unpacker(const std::vector<std::string>& names) {
  const auto decode = [](const Records& records, const std::vector<Field>& fields) {
    arrow::ArrayVector arrays;
    arrays.reserve(fields.size());
    for (const Field& field : fields) arrays.push_back(records->columns()[field.position]);
    return chunk_of(arrays, records);
  };
  const auto whole = [names](const Records& records) {
    WholeTable table;
    for (const auto& array : records->columns()) table.push_back({names[table.size()], array});
    return table;
  };
  return {decode, whole};
}

}  // namespace densketch::input
