#include "densketch/sketch.h"

#include <algorithm>
#include <utility>

#include "api/checks.h"
#include "api/state.h"
#include "base/threads.h"
#include "densketch/compare.h"
#include "estimate/fit.h"

namespace densketch {
namespace {

void check_mergeable(const std::vector<ColumnSpec>& ours, const std::vector<ColumnSpec>& theirs) {
  if (ours.size() != theirs.size()) {
    throw Error("cannot merge a sketch of " + std::to_string(theirs.size()) +
                " columns into one of " + std::to_string(ours.size()));
  }
  for (std::size_t j = 0; j < ours.size(); ++j) {
    if (ours[j].name != theirs[j].name) {
      throw Error("cannot merge " + label_of(theirs, j) + " into " + label_of(ours, j) +
                  "; the sketches need the same columns in the same order");
    }
    if (ours[j].bounds != theirs[j].bounds || ours[j].step != theirs[j].step) {
      throw Error("cannot merge: " + label_of(ours, j) + " was declared with other bounds or step");
    }
    const auto [least, most] = std::minmax(ours[j].notation, theirs[j].notation);
    if (least != most && least != Notation::number && most != Notation::date) {
      throw Error("cannot merge: " + label_of(ours, j) + " holds another kind of value");
    }
  }
}

void check_mergeable(const Options& ours, const Options& theirs, std::size_t columns) {
  if ((ours.method == Method::series) != (theirs.method == Method::series) ||
      needs_of(ours.method, columns) != needs_of(theirs.method, columns)) {
    throw Error("cannot merge a sketch of method " + std::string(name_of(theirs.method)) +
                " into one of method " + std::string(name_of(ours.method)));
  }
  if (ours.forgetting != theirs.forgetting) {
    throw Error(
        "cannot merge sketches that forget differently; they need the same half-life or window");
  }
}

/// A joint grid follows its rows closely, unless they had gaps, which a density does not model.
bool may_misfit(const Sketch& frozen) {
  const Info info = frozen.quick_info();
  const auto has_gaps = [&](const ColumnInfo& column) { return column.present < info.rows; };
  return info.columns.size() > 1 &&
         (info.method != Method::wavelet || std::ranges::any_of(info.columns, has_gaps));
}

}  // namespace

Sketch::Sketch(std::vector<ColumnSpec> columns, const Options& options)
    : state_(std::make_unique<State>(std::move(columns), options)) {}

Sketch::Sketch(std::unique_ptr<State> state) : state_(std::move(state)) {}

Sketch::Sketch(const Sketch& other) {
  const std::scoped_lock guard(other.state_->lock);
  state_ = std::make_unique<State>(*other.state_);
}

Sketch::Sketch(Sketch&& other) noexcept = default;

Sketch& Sketch::operator=(Sketch other) noexcept {
  state_ = std::move(other.state_);
  return *this;
}

Sketch::~Sketch() = default;

void Sketch::update(const Batch& rows) {
  History& history = state_->live("updated");
  if (rows.columns.size() != columns().size()) {
    throw Error("the rows have " + std::to_string(rows.columns.size()) +
                " columns, and the sketch has " + std::to_string(columns().size()));
  }
  with_threads(options().threads, [&] { history.add(rows, state_->tally); });
  state_->model.reset();
  state_->anomaly_model.reset();
}

void Sketch::merge(const Sketch& other) {
  if (&other == this) {
    merge(Sketch(other));
    return;
  }
  History& ours = state_->live("merged");
  const History& theirs = std::as_const(*other.state_).live("merged");
  check_mergeable(columns(), other.columns());
  check_mergeable(options(), other.options(), columns().size());
  Tally both = state_->tally;
  both.merge(other.state_->tally);
  with_threads(options().threads, [&] { ours.merge(theirs, both); });
  state_->tally = std::move(both);
  for (std::size_t j = 0; j < columns().size(); ++j) {
    Notation& notation = state_->columns[j].notation;
    const Notation their_notation = other.columns()[j].notation;
    if (notation == Notation::number || their_notation == Notation::timestamp)
      notation = their_notation;
  }
  state_->model.reset();
  state_->anomaly_model.reset();
}

const std::vector<ColumnSpec>& Sketch::columns() const { return state_->columns; }

const Options& Sketch::options() const { return state_->options; }

void Sketch::set_threads(int threads) { state_->options.threads = threads; }

Density Sketch::density() const { return {state_->fitted(), columns(), options().threads}; }

Sketch Sketch::frozen() const {
  Sketch result = holding(density().rough(), free_columns<Condition>({}, columns().size()));
  result.state_->misfit = state_->misfit;
  // The real rows make a better one than draws would.
  const std::scoped_lock guard(state_->lock);
  const bool has_pool = state_->history && options().method != Method::series;
  result.state_->anomaly_model = has_pool ? state_->anomalies() : state_->anomaly_model;
  if (has_pool && may_misfit(result)) {
    // Allowing for one misfit may bring a larger, though less certain, one to light.
    for (int round = 0; round < 4; ++round) {
      const Comparison trial = compare(Excerpt(*this), Excerpt(result));
      if (!trial.changed) break;
      result.state_->misfit = std::max(result.state_->misfit, trial.distance);
    }
  }
  return result;
}

Sketch Sketch::marginal(std::span<const std::size_t> columns) const {
  return holding(density().marginal(columns), columns);
}

Sketch Sketch::conditional(std::span<const Condition> conditions) const {
  return holding(density().conditional(conditions), free_columns(conditions, columns().size()));
}

Sketch Sketch::holding(const Density& density, std::span<const std::size_t> columns) const {
  Options options = state_->options;
  with_threads(options.threads, [&] { options.method = density.model().method(); });
  if (options.method != Method::series) options.series = {};
  auto state = std::make_unique<State>(density.specs(), options, /*is_frozen=*/true);
  state->tally = state_->tally;
  state->tally.columns = picked<ColumnTally>(state_->tally.columns, columns);

  state->model = density.model_;
  return Sketch(std::move(state));
}

}  // namespace densketch
