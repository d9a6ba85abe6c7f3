#include "input/cells/categories.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>
#include <boost/unordered/unordered_flat_map.hpp>

#include "input/rows.h"

namespace densketch::input {
namespace {

std::uint64_t key_of(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

/// Each different cell or number is looked at once, and found by its bits from then on.
class Coder {
 public:
  Coder(RawColumn& column, const Field& field, const Request& request)
      : column_(column), field_(field), request_(request) {}

  std::uint32_t code_of(std::string_view cell) {
    const auto [entry, is_new] = by_cell_.try_emplace(key_of(cell));
    if (is_new) entry->second = code_of_text(unguarded(bare(cell)));
    return entry->second;
  }

  std::uint32_t code_of(double number) {
    if (std::isnan(number)) return Categories::missing;
    const auto [entry, is_new] = by_number_.try_emplace(std::bit_cast<std::uint64_t>(number));
    if (is_new) entry->second = code_of_text(spell(number, notation_of(column_.kind)));
    return entry->second;
  }

 private:
  std::uint32_t code_of_text(std::string_view text) {
    // Among words, NA may be a region and None an answer.
    const bool is_absent = field_.kind == Kind::text ? text.empty() : is_missing(text);
    if (is_absent || std::ranges::count(request_.missing, text) > 0) return Categories::missing;
    const auto [entry, is_new] = by_text_.try_emplace(key_of(text), column_.texts.size());
    if (is_new) column_.texts.emplace_back(text);
    return entry->second;
  }

  RawColumn& column_;
  const Field& field_;
  const Request& request_;
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> by_cell_, by_number_, by_text_;
};

}  // namespace

void make_categories(RawColumn& column, const Field& field, const Request& request) {
  Coder coder(column, field, request);
  column.codes.reserve(column.cells.size() + column.numbers.size());
  for (const std::string_view cell : column.cells) column.codes.push_back(coder.code_of(cell));
  for (std::size_t row = 0; row < column.numbers.size(); ++row) {
    const bool is_spelled = !column.spellings.empty() && !column.spellings[row].empty();
    column.codes.push_back(is_spelled ? coder.code_of(column.spellings[row])
                                      : coder.code_of(column.numbers[row]));
  }
  column.cells = {};
  column.numbers = {};
}

}  // namespace densketch::input
