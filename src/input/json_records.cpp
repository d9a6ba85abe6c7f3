#include "input/json_records.h"

#include <unordered_map>

#include "input/json_keys.h"

namespace densketch::input {
namespace {

/// For each key, its value in each row as it is written, or nothing. Arrow's parser would not do:
/// it fails a whole row over one value of another type.
std::vector<RawColumn> members_of(const Records& records, std::vector<std::string>& keys,
                                  bool add_keys) {
  const RawColumn absent{.kind = Kind::text,
                         .cells = std::vector<std::string_view>(size_of(records))};
  std::vector<RawColumn> columns(keys.size(), absent);
  std::unordered_map<std::string, std::size_t> positions;
  for (std::size_t i = 0; i < keys.size(); ++i) positions.emplace(keys[i], i);

  for (std::size_t row = 0; row < size_of(records); ++row) {
    for_each_member(text_of(records, row), [&](std::string_view spelling, std::string_view value) {
      const std::string key = unquoted(spelling);
      if (add_keys && positions.emplace(key, keys.size()).second) {
        keys.push_back(key);
        check_width(keys.size());
        columns.push_back(absent);
      }
      const auto known = positions.find(key);
      if (known != positions.end()) columns[known->second].cells[row] = value;
    });
  }
  return columns;
}

Chunk decode_records(const std::vector<std::string>& keys, const Records& records,
                     const std::vector<Field>& fields) {
  std::vector<std::string> wanted;
  wanted.reserve(fields.size());
  for (const Field& field : fields) wanted.push_back(keys[field.position]);
  return {.rows = size_of(records), .columns = members_of(records, wanted, /*add_keys=*/false)};
}

WholeTable whole_records(std::vector<std::string> keys, const Records& records) {
  const std::vector<RawColumn> members = members_of(records, keys, /*add_keys=*/true);
  WholeTable table;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    WholeColumn& column = table.emplace_back(keys[i]);
    for (const std::string_view json : members[i].cells) column.values.push_back(from_json(json));
  }
  return table;
}

}  // namespace

Unpacker json_unpacker(const std::vector<std::string>& keys) {
  return {std::bind_front(decode_records, keys), std::bind_front(whole_records, keys)};
}

}  // namespace densketch::input
