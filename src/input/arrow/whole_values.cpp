// Arrays as values, values as arrays, and values as JSON.

#include <arrow/array.h>
#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/buffer.h>
#include <arrow/compute/cast.h>
#include <arrow/extension_type.h>
#include <arrow/scalar.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "input/arrow/support.h"
#include "input/arrow/whole.h"
#include "input/json/members.h"
#include "input/text.h"

namespace densketch::input {
namespace {

using Form = Value::Form;

std::vector<Value> values_of(const arrow::Array& array);

bool is_whole(std::string_view number) {
  return trimmed(number).find_first_not_of("-0123456789") == std::string_view::npos;
}

/// As Arrow spells them, but with durations in seconds.
std::shared_ptr<arrow::Array> texts_of(const arrow::Array& array) {
  using arrow::compute::Cast;
  if (array.type_id() != arrow::Type::DURATION) return checked(Cast(array, arrow::large_utf8()));
  constexpr int digits = 19;
  const int scale = 3 * static_cast<const arrow::DurationType&>(*array.type()).unit();
  const auto ticks =
      checked(Cast(*checked(array.View(arrow::int64())), arrow::decimal128(digits, 0)));
  return texts_of(*checked(ticks->View(arrow::decimal128(digits, scale))));
}

std::string hexadecimal(const arrow::Array& array, std::int64_t row) {
  const auto bytes = checked(array.GetScalar(row));
  return static_cast<const arrow::BaseBinaryScalar&>(*bytes).value->ToHexString();
}

/// The JSON for one row of a column of lists, maps or structures.
std::string nested_json(const arrow::Array& array, std::int64_t row) {
  std::vector<std::string> items;
  if (const auto* structure = dynamic_cast<const arrow::StructArray*>(&array)) {
    for (int i = 0; i < structure->num_fields(); ++i) {
      items.push_back(to_json({Form::string, array.type()->field(i)->name()}) + ":" +
                      to_json(values_of(*structure->field(i)->Slice(row, 1)).front()));
    }
    return fmt::format("{{{}}}", fmt::join(items, ","));
  }
  const auto list = std::static_pointer_cast<arrow::BaseListScalar>(checked(array.GetScalar(row)));
  for (const Value& item : values_of(*list->value)) items.push_back(to_json(item));
  return fmt::format("[{}]", fmt::join(items, ","));
}

std::vector<Value> values_of(const arrow::Array& array) {
  if (const auto* coded = dynamic_cast<const arrow::DictionaryArray*>(&array)) {
    const std::vector<Value> meanings = values_of(*coded->dictionary());
    std::vector<Value> values;
    values.reserve(static_cast<std::size_t>(array.length()));
    for (std::int64_t row = 0; row < array.length(); ++row) {
      values.push_back(array.IsNull(row) ? Value{} : meanings[coded->GetValueIndex(row)]);
    }
    return values;
  }
  if (const auto* extension = dynamic_cast<const arrow::ExtensionArray*>(&array)) {
    return values_of(*extension->storage());
  }

  const arrow::Type::type id = array.type_id();
  const bool is_nested =
      id == arrow::Type::STRUCT || arrow::is_list_like(id) || arrow::is_list_view(id);
  const bool is_number =
      arrow::is_numeric(id) || arrow::is_decimal(id) || id == arrow::Type::DURATION;
  const Form form = is_nested || id == arrow::Type::BOOL ? Form::json
                    : is_number                          ? Form::number
                                                         : Form::string;
  const bool is_bytes = id == arrow::Type::BINARY || id == arrow::Type::LARGE_BINARY ||
                        id == arrow::Type::BINARY_VIEW || id == arrow::Type::FIXED_SIZE_BINARY;
  const auto texts = std::static_pointer_cast<arrow::LargeStringArray>(
      is_nested || is_bytes ? nullptr : texts_of(array));
  std::vector<Value> values(static_cast<std::size_t>(array.length()));
  for (std::int64_t row = 0; row < array.length(); ++row) {
    if (array.IsNull(row)) continue;
    values[row] = {form, is_nested  ? nested_json(array, row)
                         : is_bytes ? hexadecimal(array, row)
                                    : texts->GetString(row)};
    // Or it would be read back as an integer.
    if (arrow::is_floating(id) && is_whole(values[row].text)) values[row].text += ".0";
  }
  return values;
}

/// Null unless `read` makes something of every value that is present.
template <class Builder>
std::shared_ptr<arrow::Array> build(const std::vector<Value>& values, auto read) {
  Builder builder(memory_pool());
  for (const Value& value : values) {
    if (value.form == Form::missing) {
      check(builder.AppendNull());
    } else if (const auto stored = read(value)) {
      check(builder.Append(*stored));
    } else {
      return nullptr;
    }
  }
  return checked(builder.Finish());
}

template <class Number>
std::optional<Number> number_in(const Value& value) {
  return value.form == Form::number ? parsed<Number>(trimmed(value.text)) : std::nullopt;
}

/// Nothing for a whole number so large that a double might not be the same one.
std::optional<double> double_in(const Value& value) {
  const std::optional<double> number = number_in<double>(value);
  return number && is_whole(value.text) && std::abs(*number) >= 0x1p53 ? std::nullopt : number;
}

std::optional<bool> truth_in(const Value& value) {
  const bool is_truth = value.form == Form::json && (value.text == "true" || value.text == "false");
  return is_truth ? std::optional(value.text == "true") : std::nullopt;
}

std::optional<std::string_view> text_in(const Value& value) { return value.text; }

}  // namespace

std::vector<Value> WholeColumn::to_values() const { return array ? values_of(*array) : values; }

std::shared_ptr<arrow::Array> WholeColumn::to_array() const {
  if (array) return array;
  if (auto built = build<arrow::Int64Builder>(values, number_in<std::int64_t>)) return built;
  if (auto built = build<arrow::UInt64Builder>(values, number_in<std::uint64_t>)) return built;
  if (auto built = build<arrow::DoubleBuilder>(values, double_in)) return built;
  if (auto built = build<arrow::BooleanBuilder>(values, truth_in)) return built;
  const auto strings = build<arrow::StringBuilder>(values, text_in);
  // Readers refuse a whole file over one string that is not UTF-8.
  return strings->ValidateFull().ok() ? strings : checked(strings->View(arrow::binary()));
}

WholeColumn column_of_numbers(std::string name, const std::vector<double>& numbers) {
  arrow::DoubleBuilder builder(memory_pool());
  check(builder.AppendValues(numbers));
  return {std::move(name), checked(builder.Finish())};
}

Value from_json(std::string_view json) {
  if (json.empty() || json == "null") return {};
  if (json.starts_with('"')) return {Form::string, unquoted(json)};
  return {parsed<double>(json) ? Form::number : Form::json, std::string(json)};
}

std::string to_json(const Value& value) {
  using Json = nlohmann::json;
  if (value.form == Form::missing) return "null";
  if (value.form == Form::json) return value.text;
  if (const std::optional<double> number = number_in<double>(value)) {
    // JSON has no way to write .5 as it is, nor an infinity at all.
    return Json::accept(value.text) ? value.text : Json(*number).dump();
  }
  return Json(value.text).dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

}  // namespace densketch::input
