#include "input/arrow/whole.h"

#include <arrow/array/array_base.h>
#include <arrow/array/concatenate.h>
#include <arrow/array/util.h>

#include <algorithm>
#include <iterator>

#include "input/arrow/records.h"
#include "input/arrow/support.h"
#include "input/cells/cell.h"
#include "input/text.h"

namespace densketch::input {
namespace {

using Form = Value::Form;

/// Leading zeros make it a code, such as 007.
bool is_number(std::string_view cell) {
  const bool is_code = cell.size() > 1 && cell[0] == '0' && cell[1] >= '0' && cell[1] <= '9';
  return !is_code && parsed<double>(cell);
}

/// Cells are numbers if all in their column are, and otherwise strings.
void give_types(std::vector<Value>& values) {
  const bool are_numbers = std::ranges::all_of(values, [](const Value& value) {
    const std::string_view cell = trimmed(value.text);
    return value.form != Form::cell || is_number(cell) || is_missing(cell);
  });
  for (Value& value : values) {
    if (value.form != Form::cell) continue;
    const bool is_absent = are_numbers ? is_missing(trimmed(value.text)) : value.text.empty();
    value.form = is_absent ? Form::missing : are_numbers ? Form::number : Form::string;
  }
}

/// A column's part in each table, or null where a table lacks it.
using Pieces = std::vector<const WholeColumn*>;

WholeColumn join_pieces(const std::string& name, const Pieces& pieces,
                        const std::vector<WholeTable>& tables) {
  const auto& first = (*std::ranges::find_if(pieces, std::identity()))->array;
  const bool share_a_type = std::ranges::all_of(pieces, [&](const WholeColumn* piece) {
    return piece == nullptr ||
           (first && piece->array && piece->array->type()->Equals(first->type()));
  });
  WholeColumn column{name};
  arrow::ArrayVector arrays;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const std::size_t rows = tables[i].front().size();
    if (share_a_type) {
      arrays.push_back(pieces[i] != nullptr ? pieces[i]->array
                                            : checked(arrow::MakeArrayOfNull(
                                                  first->type(), static_cast<std::int64_t>(rows))));
    } else {
      std::vector<Value> values =
          pieces[i] != nullptr ? pieces[i]->to_values() : std::vector<Value>(rows);
      std::ranges::move(values, std::back_inserter(column.values));
    }
  }
  if (share_a_type) column.array = checked(arrow::Concatenate(arrays, memory_pool()));
  give_types(column.values);
  return column;
}

}  // namespace

std::size_t WholeColumn::size() const {
  return array ? static_cast<std::size_t>(array->length()) : values.size();
}

WholeTable joined(const std::vector<WholeTable>& tables) {
  std::vector<std::string> names;
  std::vector<Pieces> pieces;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    for (const WholeColumn& column : tables[i]) {
      // Case is overlooked from one file to another, but not within one.
      const auto is_taken = [&](std::size_t match) {
        return pieces[match][i] != nullptr ||
               (names[match] != column.name &&
                std::ranges::count(tables[i], names[match], &WholeColumn::name) > 0);
      };
      std::vector<std::size_t> matches;
      if (i > 0) matches = find_name(column.name, names);
      if (matches.empty() || is_taken(matches.front())) {
        matches = {names.size()};
        names.push_back(column.name);
        pieces.emplace_back(tables.size());
      }
      pieces[matches.front()][i] = &column;
    }
  }
  WholeTable table;
  table.reserve(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    table.push_back(join_pieces(names[i], pieces[i], tables));
  }
  return table;
}

WholeTable reordered(WholeTable table, std::span<const std::size_t> rows) {
  for (WholeColumn& column : table) {
    if (column.array) {
      column.array = take_from(*column.array, rows);
      continue;
    }
    std::vector<Value> values(rows.size());
    std::ranges::transform(rows, values.begin(), [&](auto row) { return column.values[row]; });
    column.values = std::move(values);
  }
  return table;
}

}  // namespace densketch::input
