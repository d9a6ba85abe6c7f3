#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Columns of any type, with their values as the file had them.

namespace arrow {
class Array;
}

namespace densketch::input {

struct Value {
  enum class Form : std::uint8_t {
    /// Its text, such as NA, is how the file spelled it.
    missing,
    number,
    string,
    /// A truth value, a list or an object, as JSON.
    json,
    /// From delimited text, which has no types. `joined` gives it one.
    cell,
  };

  Form form = Form::missing;
  std::string text = {};
};

/// An array if it comes from a typed format, and otherwise values.
struct WholeColumn {
  std::string name = {};
  std::shared_ptr<arrow::Array> array = {};
  std::vector<Value> values = {};

  std::size_t size() const;
  std::vector<Value> to_values() const;
  /// Values get the first type that holds them all unharmed, which at worst is text.
  std::shared_ptr<arrow::Array> to_array() const;
};

using WholeTable = std::vector<WholeColumn>;

WholeColumn column_of_numbers(std::string name, const std::vector<double>& numbers);

/// One table below another, with every column that any of them has.
WholeTable joined(const std::vector<WholeTable>& tables);

/// Those rows, in that order.
WholeTable reordered(WholeTable table, std::span<const std::size_t> rows);

/// The value that some JSON spells, and the JSON for a value.
Value from_json(std::string_view json);
std::string to_json(const Value& value);

}  // namespace densketch::input
