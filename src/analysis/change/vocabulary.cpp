#include "analysis/change/vocabulary.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

#include "analysis/change/survey.h"
#include "base/numbers.h"
#include "densketch/error.h"

namespace densketch::change {
namespace {

/// Texts that agree in this many bytes are one value.
constexpr std::size_t longest_text = 256;

void check_width(std::string_view kind, std::size_t found, std::size_t wanted) {
  if (found == wanted) return;
  throw Error("the rows have " + std::to_string(found) + (found == 1 ? " column" : " columns") +
              " of " + std::string(kind) + ", and those before had " + std::to_string(wanted));
}

}  // namespace

KeyedRows Vocabulary::read(const Schema& schema, const Batch& rows,
                           std::span<const TextColumn> texts) {
  check_width("numbers", rows.columns.size(), schema.numbers.size());
  check_width("text", texts.size(), schema.texts.size());
  if (rows.weights) throw Error("rows that are compared or watched cannot have weights");
  KeyedRows keyed{{.rows = rows.rows, .columns = rows.columns}};
  for (const TextColumn& column : texts) {
    const auto is_known = [&](std::uint32_t code) {
      return code == TextColumn::missing || code < column.dictionary.size();
    };
    if (column.codes.size() != rows.rows || !std::ranges::all_of(column.codes, is_known)) {
      throw Error("a column of text needs, for each row, a code that is in its dictionary");
    }
    std::vector<double> known(column.dictionary.size());
    std::ranges::transform(column.dictionary, known.begin(),
                           [&](const std::string& text) { return enter(text); });
    std::vector<double>& keys = keyed.keys.emplace_back(rows.rows);
    std::ranges::transform(column.codes, keys.begin(), [&](std::uint32_t code) {
      return code == TextColumn::missing ? not_a_number : known[code];
    });
    keyed.batch.columns.push_back({.data = keys.data()});
  }
  return keyed;
}

double Vocabulary::enter(std::string_view text) {
  text = text.substr(0, longest_text);
  const auto key = static_cast<double>(XXH3_64bits(text.data(), text.size()) >> 12);
  texts_.try_emplace(key, text);
  return key;
}

std::optional<std::string> Vocabulary::text_of(double key) const {
  const auto found = texts_.find(key);
  return found != texts_.end() ? std::optional(found->second) : std::nullopt;
}

void Vocabulary::keep_only(std::span<const Frequent* const> summaries) {
  std::unordered_map<double, std::string> kept;
  for (const Frequent* summary : summaries) {
    for (const Frequent::Entry& entry : summary->entries())
      kept.insert(texts_.extract(entry.value));
  }
  texts_ = std::move(kept);
  kept_ = texts_.size();
}

void check(const Schema& schema, const Scrutiny& scrutiny) {
  if (schema.size() == 0 || schema.size() > max_columns) {
    throw Error("changes are found in 1 to " + std::to_string(max_columns) +
                " columns, and there are " + std::to_string(schema.size()));
  }
  if (!Interval{0, 10}.contains(scrutiny.min_effect)) {
    throw Error("the smallest effect must be from 0 to 10 standard deviations");
  }
  if (scrutiny.max_pairs > Features::most) {
    throw Error("at most " + std::to_string(Features::most) + " pairs of columns can be looked at");
  }
}

}  // namespace densketch::change
