#include <cmath>

#include "api/change_state.h"
#include "api/digest.h"
#include "base/threads.h"
#include "densketch/notation.h"

namespace densketch {
namespace {

/// Fewer rows could show no change at any useful rate of false alarms.
constexpr double least_window_rows = 10;

void check(const Schema& schema, const ChangeOptions& options) {
  change::check(schema, options.scrutiny);
  const auto [length, is_time] = options.window;
  const Interval rows{least_window_rows, change::Counter::max_rows};
  if (is_time ? !(length > 0 && length < max_value)
              : !rows.contains(length) || length != std::floor(length)) {
    throw Error("the window must be a duration, or a whole number of rows from 10 to 2e9");
  }
  const double least_arl = !options.arl.is_time ? 2 : is_time ? 2 * length : 0;
  if (!(options.arl.amount >= least_arl && options.arl.amount > 0 &&
        options.arl.amount < max_value)) {
    throw Error("arl, the mean run between false alarms, must be at least two windows");
  }
  if (!(options.flag_below >= 0 && options.flag_below < 1)) {
    throw Error("rows are flagged below a tail probability, which must be between 0 and 1");
  }
  if (options.flag_below > 0 && schema.numbers.empty()) {
    throw Error("rows are flagged by their numbers, and every column is text");
  }
  if (!(options.silence >= 0)) throw Error("a silence cannot be shorter than 0 seconds");
}

}  // namespace

ChangeDetector::State::State(Schema columns, const ChangeOptions& chosen)
    : schema(std::move(columns)), options(chosen), stream(schema.size()) {
  check(schema, options);
}

change::Setting ChangeDetector::State::setting(bool is_trusted) {
  return {schema, vocabulary, options, alarms, is_trusted, rows, clock.time()};
}

std::vector<Event> ChangeDetector::State::take(const Batch& batch,
                                               std::span<const TextColumn> texts, bool is_trusted) {
  checks.clear();
  if (batch.rows == 0) return {};
  if (!batch.times && (options.window.is_time || options.arl.is_time)) {
    throw Error(std::string(options.window.is_time ? "the window" : "arl") +
                " is a duration, so the rows need times");
  }
  const change::KeyedRows keyed = vocabulary.read(schema, batch, texts);
  is_learning = is_trusted;
  change::Setting now = setting(is_trusted);
  ++now.row;
  if (silence.resume(now)) clock.excuse_gap();
  with_threads(options.threads, [&] {
    for (std::size_t first = 0; first < batch.rows;) {
      const change::Clock::Step step = clock.advance(batch, first, options.window);
      const std::size_t end = first + step.rows;
      now.row = rows;
      if (options.flag_below > 0) flagger.add(slice_of(batch, first, end), now);
      stream.add(slice_of(keyed.batch, first, end), now);
      first = end;
      rows += step.rows;
      if (step.closed) close_window(*step.closed, now);
    }
  });
  prune_vocabulary();
  return std::move(now.events);
}

void ChangeDetector::State::close_window(change::Pace pace, change::Setting& setting) {
  // A window of time is closed by the first row after it.
  setting.row = rows + (options.window.is_time ? 1 : 0);
  setting.time = clock.time();
  ChangeStatus before;
  stream.report(before);
  const std::size_t earlier = setting.events.size();
  checks.push_back({setting.row, setting.time, stream.close(pace, setting), before.threshold});
  ++windows;
  for (const Event& event : std::span(setting.events).subspan(earlier)) {
    if (event.kind == EventKind::settled || event.kind == EventKind::end) flagger.forget();
  }
}

void ChangeDetector::State::begin_anew(const change::Setting& setting) {
  flagger.rebuild(setting);
  rows = windows = alarms = 0;
  is_learning = false;
  clock = {};
  silence = {};
  bookmark.clear();
}

void ChangeDetector::State::prune_vocabulary() {
  if (!stream.is_placed() || !vocabulary.is_crowded()) return;
  std::vector<const Frequent*> summaries;
  for (std::size_t j = schema.numbers.size(); j < schema.size(); ++j) {
    for (const Frequent* summary : stream.frequent_values(j)) summaries.push_back(summary);
  }
  vocabulary.keep_only(summaries);
}

ChangeDetector::ChangeDetector(Schema schema, const ChangeOptions& options)
    : state_(std::make_unique<State>(std::move(schema), options)) {}

ChangeDetector::ChangeDetector(std::unique_ptr<State> state) : state_(std::move(state)) {}
ChangeDetector::ChangeDetector(ChangeDetector&& other) noexcept = default;
ChangeDetector& ChangeDetector::operator=(ChangeDetector&& other) noexcept = default;
ChangeDetector::~ChangeDetector() = default;

std::vector<Event> ChangeDetector::update(const Batch& rows, std::span<const TextColumn> texts) {
  return state_->take(rows, texts, /*is_trusted=*/false);
}

std::vector<Event> ChangeDetector::idle(double seconds) {
  change::Setting setting = state_->setting(/*is_trusted=*/false);
  const bool knows_pauses = state_->windows > 0 || options().silence > 0;
  state_->silence.idle(seconds, knows_pauses, setting);
  return std::move(setting.events);
}

void ChangeDetector::learn(const Batch& rows, std::span<const TextColumn> texts) {
  state_->take(rows, texts, /*is_trusted=*/true);
}

void ChangeDetector::learn(const Sketch& reference) {
  if (!schema().texts.empty() || schema().size() != reference.columns().size()) {
    throw Error("the sketch has " + std::to_string(reference.columns().size()) +
                " columns of numbers, and the same must be watched");
  }
  if (state_->rows > 0 || status().is_armed)
    throw Error("a sketch can only be the first reference");
  change::Setting setting = state_->setting(/*is_trusted=*/true);
  with_threads(options().threads, [&] {
    const change::Digest digest = digest_of(reference);
    if (options().flag_below > 0) state_->flagger.add(digest.sample.batch(), setting);
    state_->stream.arm(digest, setting);
    state_->begin_anew(setting);
  });
}

void ChangeDetector::restart() {
  change::Setting setting = state_->setting(/*is_trusted=*/true);
  with_threads(options().threads, [&] {
    state_->stream.arm(state_->is_learning || !state_->stream.is_placed(), setting);
    state_->begin_anew(setting);
  });
}

std::span<const Check> ChangeDetector::checks() const { return state_->checks; }

ChangeStatus ChangeDetector::status() const {
  ChangeStatus status{.rows = state_->rows, .checks = state_->windows, .alarms = state_->alarms};
  state_->stream.report(status);
  status.is_alarmed = status.is_alarmed || state_->silence.is_raised();
  return status;
}

const Schema& ChangeDetector::schema() const { return state_->schema; }

const ChangeOptions& ChangeDetector::options() const { return state_->options; }

void ChangeDetector::set_options(const ChangeOptions& options) {
  const Stretch window = state_->options.window;
  if (options.window != window) {
    throw Error("it has learnt from windows of " + spell(window.amount) +
                (window.is_time ? " seconds" : " rows") + "; use the same window, or start afresh");
  }
  check(schema(), options);
  state_->options = options;
}

const std::string& ChangeDetector::bookmark() const { return state_->bookmark; }

void ChangeDetector::set_bookmark(std::string bookmark) { state_->bookmark = std::move(bookmark); }

}  // namespace densketch
