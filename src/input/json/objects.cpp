#include "input/json/objects.h"

#include <bitset>
#include <deque>

#include "input/blocks.h"
#include "input/json/members.h"
#include "input/text.h"

namespace densketch::input {
namespace {

/// What the cells of a block view.
struct Objects {
  std::string text;
  /// The line of each row, with its end.
  std::vector<std::string_view> rows = {};
  /// Strings that had escapes.
  std::deque<std::string> unescaped = {};

  std::string_view cell_of(std::string_view value, const JsonKey& key) {
    if (value.starts_with('"')) {
      const bool is_plain = value.find('\\') == std::string_view::npos;
      return is_plain ? value.substr(1, value.size() - 2) : unescaped.emplace_back(unquoted(value));
    }
    if (key.holds_truths && value == "true") return "1";
    if (key.holds_truths && value == "false") return "0";
    return value == "null" ? "" : value;
  }

  Records keep(std::span<const std::size_t> which) const {
    std::vector<std::string_view> kept;
    kept.reserve(which.size());
    for (const std::size_t row : which) kept.push_back(rows[row]);
    return records_of_text(kept);
  }

  std::size_t lines_before(std::size_t row) const {
    return count_line_ends({text.data(), rows[row].begin()});
  }
};

}  // namespace

Chunk read_objects(std::string text, const std::vector<JsonKey>& wanted) {
  const auto block = std::make_shared<Objects>(std::move(text));
  Chunk chunk{.columns = std::vector<RawColumn>(wanted.size(), {.kind = Kind::text}),
              .first_breakage = "not one JSON object",
              .lines_before = std::bind_front(&Objects::lines_before, block),
              .owner = block,
              .keep = std::bind_front(&Objects::keep, block)};
  KeyIndex index;
  for (const JsonKey& key : wanted) index.add(key.name);
  std::vector<Member> members;
  for (std::string_view rest = block->text; !rest.empty(); ++chunk.lines) {
    const char* const start = rest.begin();
    if (!take_object(rest, members)) {
      if (is_idle_line(take_line(rest))) continue;
      chunk.broken.push_back(chunk.rows);
      members.clear();
    }
    block->rows.emplace_back(start, rest.begin());
    ++chunk.rows;
    for (RawColumn& column : chunk.columns) column.cells.emplace_back();
    for (std::size_t place = 0; place < members.size() && !wanted.empty(); ++place) {
      const std::size_t i = index.position_of(members[place].key, place);
      if (i >= wanted.size()) continue;
      chunk.columns[i].cells.back() = block->cell_of(members[place].value, wanted[i]);
    }
  }
  return chunk;
}

Chunk typical_members(std::string text) {
  const auto owner = std::make_shared<const std::string>(std::move(text));
  Chunk chunk{.columns = std::vector<RawColumn>(2), .owner = owner};
  KeyIndex index;
  std::vector<std::bitset<128>> initials;
  std::vector<Member> members;
  for (std::string_view rest = *owner; !rest.empty();) {
    if (!take_object(rest, members)) {
      take_line(rest);
      continue;
    }
    for (std::size_t place = 0; place < members.size(); ++place) {
      const auto [key, value] = members[place];
      const std::size_t position = index.position_of(key, place);
      if (position == initials.size()) initials.emplace_back();
      auto is_seen = initials[position][static_cast<unsigned char>(value.front())];
      if (is_seen) continue;
      is_seen = true;
      chunk.columns[0].cells.push_back(key);
      chunk.columns[1].cells.push_back(value);
    }
  }
  return chunk;
}

WholeTable whole_objects(const std::vector<std::string>& known, const Records& records) {
  WholeTable table;
  KeyIndex index(known);
  const auto add_new_keys = [&] {
    check_width(index.keys().size());
    while (table.size() < index.keys().size()) {
      table.emplace_back(index.keys()[table.size()]).values.resize(size_of(records));
    }
  };
  add_new_keys();
  std::vector<Member> members;
  for (std::size_t row = 0; row < size_of(records); ++row) {
    std::string_view line = text_of(records, row);
    take_object(line, members);
    for (std::size_t place = 0; place < members.size(); ++place) {
      const std::size_t position = index.position_of(members[place].key, place);
      add_new_keys();
      table[position].values[row] = from_json(members[place].value);
    }
  }
  return table;
}

}  // namespace densketch::input
