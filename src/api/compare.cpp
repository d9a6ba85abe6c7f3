#include "densketch/compare.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/change/comparison.h"
#include "analysis/change/sample.h"
#include "api/digest.h"
#include "base/threads.h"

namespace densketch {

struct Excerpt::State {
  Schema schema;
  std::uint64_t rows = 0;
  /// Set for a sketch. The rest is for a table.
  std::optional<change::Digest> digest = {};
  change::RowSample sample = {};
  change::Vocabulary vocabulary = {};
  /// For each column of text, to tell which spellings are worth keeping.
  std::vector<Frequent> texts = {};
};

namespace {

/// A table's sample has at most this many values, counting the two that each row costs beside.
constexpr std::size_t sampled_values = std::size_t{1} << 23;

bool has_names(const Schema& schema) {
  for (std::size_t j = 0; j < schema.size(); ++j) {
    if (schema.name(j).empty()) return false;
  }
  return true;
}

std::string mismatch(std::size_t first, std::size_t second) {
  return "columns without names go by position, and the two sides have " + std::to_string(first) +
         " and " + std::to_string(second);
}

/// Sets the comparison's columns, and returns where they are in each side.
std::array<std::vector<std::size_t>, 2> match(const Schema& before, const Schema& after,
                                              std::span<const std::string> wanted,
                                              Comparison& comparison) {
  const bool by_name = has_names(before) && has_names(after);
  if (!by_name && (before.size() != after.size() || before.texts.size() != after.texts.size())) {
    throw Error(mismatch(before.size(), after.size()));
  }
  const Schema& named = has_names(before) ? before : after;
  std::array<std::vector<std::size_t>, 2> places;
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (!wanted.empty() && std::ranges::count(wanted, named.name(i)) == 0) continue;
    const auto fits = [&](std::size_t j) {
      return after.name(j) == before.name(i) && after.is_text(j) == before.is_text(i) &&
             std::ranges::count(places[1], j) == 0;
    };
    std::size_t j = by_name ? 0 : i;
    while (by_name && j < after.size() && !fits(j)) ++j;
    if (j == after.size()) {
      comparison.unmatched.push_back(before.name(i));
      continue;
    }
    places[0].push_back(i);
    places[1].push_back(j);
    if (before.is_text(i)) {
      comparison.schema.texts.push_back(named.name(i));
    } else {
      const Notation notation = std::max(before.numbers[i].notation, after.numbers[j].notation);
      comparison.schema.numbers.push_back({.name = named.name(i), .notation = notation});
    }
  }
  for (std::size_t j = 0; wanted.empty() && j < after.size(); ++j) {
    if (std::ranges::count(places[1], j) +
            std::ranges::count(comparison.unmatched, after.name(j)) ==
        0) {
      comparison.unmatched.push_back(after.name(j));
    }
  }
  if (places[0].empty()) throw Error("the two sides have no column of the same name and kind");
  return places;
}

change::Digest digest_in(const Excerpt::State& side, std::span<const std::size_t> columns) {
  change::Digest all = side.digest ? *side.digest : change::Digest{side.sample.rows()};
  if (!side.digest) change::blank_unusable(all.sample, side.schema.numbers);
  change::Digest chosen{Rows(), all.worth, all.is_drawn, {}, all.cdf_error, all.misfit};
  for (const std::size_t j : columns) {
    chosen.sample.columns.push_back(std::move(all.sample.columns[j]));
    if (!all.fine.empty()) chosen.fine.push_back(all.fine[j]);
  }
  return chosen;
}

}  // namespace

Excerpt::Excerpt(Schema schema, std::uint64_t seed)
    : state_(std::make_unique<State>(State{std::move(schema)})) {
  change::check(state_->schema, {});
  const std::size_t width = state_->schema.size();
  state_->sample = {width, sampled_values / (width + 2), seed};
  state_->texts.resize(state_->schema.texts.size());
}

Excerpt::Excerpt(const Sketch& sketch)
    : state_(std::make_unique<State>(State{{sketch.columns()}, sketch.info().rows})) {
  with_threads(sketch.options().threads, [&] { state_->digest = digest_of(sketch); });
}

Excerpt::Excerpt(Excerpt&& other) noexcept = default;
Excerpt& Excerpt::operator=(Excerpt&& other) noexcept = default;
Excerpt::~Excerpt() = default;

void Excerpt::update(const Batch& rows, std::span<const TextColumn> texts) {
  State& state = *state_;
  if (state.digest) throw Error("the excerpt of a sketch cannot take rows");
  const change::KeyedRows keyed = state.vocabulary.read(state.schema, rows, texts);
  state.sample.add(keyed.batch);
  state.rows += rows.rows;
  std::vector<const Frequent*> summaries;
  for (std::size_t j = 0; j < state.texts.size(); ++j) {
    for (const double key : keyed.keys[j]) {
      if (!std::isnan(key)) state.texts[j].add(key);
    }
    summaries.push_back(&state.texts[j]);
  }
  if (state.vocabulary.is_crowded()) state.vocabulary.keep_only(summaries);
}

void Excerpt::rename(std::span<const std::string> names) {
  Schema& schema = state_->schema;
  if (names.size() != schema.size()) throw Error(mismatch(schema.size(), names.size()));
  for (std::size_t j = 0; j < names.size(); ++j) {
    (schema.is_text(j) ? schema.texts[j - schema.numbers.size()] : schema.numbers[j].name) =
        names[j];
  }
}

const Schema& Excerpt::schema() const { return state_->schema; }

std::uint64_t Excerpt::rows() const { return state_->rows; }

Comparison compare(const Excerpt& before, const Excerpt& after, const CompareOptions& options) {
  if (!(options.alpha > 0 && options.alpha < 1)) throw Error("alpha must be between 0 and 1");
  if (before.rows() == 0) throw Error("there are no rows before");
  if (after.rows() == 0) throw Error("there are no rows after");
  Comparison comparison{.rows_before = before.rows(), .rows_after = after.rows()};
  const auto places = match(before.schema(), after.schema(), options.columns, comparison);
  change::check(comparison.schema, options.scrutiny);
  change::Vocabulary vocabulary = before.state().vocabulary;
  vocabulary.merge(after.state().vocabulary);
  with_threads(options.threads, [&] {
    const std::array digests = {digest_in(before.state(), places[0]),
                                digest_in(after.state(), places[1])};
    change::judge(digests[0], digests[1], vocabulary, options, comparison);
    for (std::size_t k = 0; k < digests.size() && options.keep_rows > 0; ++k) {
      change::RowSample kept(comparison.schema.size(), options.keep_rows, /*seed=*/2 + k);
      kept.add(digests[k].sample.batch());
      comparison.samples[k] = kept.rows().columns;
      comparison.samples[k].resize(comparison.schema.numbers.size());
    }
  });
  return comparison;
}

}  // namespace densketch
