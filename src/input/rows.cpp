#include "input/rows.h"

#include <algorithm>

#include "input/reader.h"

namespace densketch::input {

Rows rows_of(const Chunk& chunk, const std::vector<Field>& fields, std::size_t first) {
  static const RawColumn no_values;
  const auto from_first = [&](const auto& values) {
    return std::span(values).subspan(std::min(first, values.size()));
  };
  Rows rows{{.rows = chunk.rows - first}};
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const RawColumn& column = chunk.rows > 0 ? chunk.columns[i] : no_values;
    if (fields[i].is_category) {
      rows.categories.push_back({from_first(column.codes), column.texts});
    } else {
      rows.columns.push_back({from_first(column.numbers).data()});
      rows.spellings.push_back(from_first(column.spellings));
    }
  }
  return rows;
}

}  // namespace densketch::input
