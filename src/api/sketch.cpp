#include "densketch/sketch.h"

#include <algorithm>
#include <cmath>

#include "api/state.h"
#include "base/threads.h"

namespace densketch {
namespace {

std::string label_of(const std::vector<ColumnSpec>& columns, std::size_t j) {
  return "column " + (columns[j].name.empty() ? std::to_string(j) : '"' + columns[j].name + '"');
}

void check(const std::vector<ColumnSpec>& columns, Method method) {
  const std::string found = ", and there are " + std::to_string(columns.size());
  if (columns.empty() || columns.size() > max_columns) {
    throw Error("a sketch takes 1 to " + std::to_string(max_columns) + " columns" + found);
  }
  if (method == Method::wavelet && columns.size() > max_wavelet_columns) {
    throw Error("method wavelet takes at most " + std::to_string(max_wavelet_columns) + " columns" +
                found + "; choose fewer, or method copula");
  }
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (!(columns[j].bounds.low < columns[j].bounds.high)) {
      throw Error(label_of(columns, j) + ": the lower bound must be below the upper one");
    }
    if (!Interval{0, max_value}.contains(columns[j].step.value_or(0))) {
      throw Error(label_of(columns, j) + ": the step must be a finite number, 0 or more");
    }
  }
}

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
  }
}

}  // namespace

Sketch::State::State(std::vector<ColumnSpec> specs, const Options& chosen)
    : columns(std::move(specs)), options(chosen) {
  if (options.method == Method::automatic) {
    options.method = columns.size() <= max_wavelet_columns ? Method::wavelet : Method::copula;
  }
  check(columns, options.method);
  tally.columns.resize(columns.size());
  summary.emplace(columns, options.memory, options.seed,
                  Model::needs(options.method, columns.size()));
}

Summary& Sketch::State::live_summary(std::string_view action) {
  if (!summary) throw Error("a frozen sketch cannot be " + std::string(action));
  return *summary;
}

const Summary& Sketch::State::settled(std::optional<Summary>& spare) const {
  if (summary.value().is_settled()) return *summary;
  spare = summary;
  spare->settle(tally);
  return *spare;
}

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
  Summary& summary = state_->live_summary("updated");
  if (rows.columns.size() != columns().size()) {
    throw Error("the rows have " + std::to_string(rows.columns.size()) +
                " columns, and the sketch has " + std::to_string(columns().size()));
  }
  with_threads(options().threads, [&] {
    state_->tally.merge(tally_of(rows, columns()));
    summary.add(rows, state_->tally);
  });
  state_->model.reset();
}

void Sketch::merge(const Sketch& other) {
  if (&other == this) {
    merge(Sketch(other));
    return;
  }
  Summary& summary = state_->live_summary("merged");
  const Summary& theirs = other.state_->live_summary("merged");
  check_mergeable(columns(), other.columns());
  if (Model::needs(options().method, columns().size()) !=
      Model::needs(other.options().method, columns().size())) {
    throw Error("cannot merge a " + std::string(name_of(other.options().method)) +
                " sketch into a " + std::string(name_of(options().method)) + " one");
  }
  state_->tally.merge(other.state_->tally);
  with_threads(options().threads, [&] { summary.merge(theirs, state_->tally); });
  state_->model.reset();
}

Info Sketch::info() const {
  const Tally& tally = state_->tally;
  const std::optional<Summary>& summary = state_->summary;
  Info info{.method = options().method,
            .frozen = !summary,
            .rows = tally.used,
            .skipped_rows = tally.seen - tally.used,
            .weightless_rows = tally.weightless,
            .held_rows = summary ? summary->held_rows() : 0,
            .memory = summary ? summary->bytes() : state_->model->bytes()};
  for (std::size_t j = 0; j < columns().size(); ++j) {
    const ColumnTally& column = tally.columns[j];
    const auto if_any = [&](double value) { return column.present > 0 ? value : not_a_number; };
    info.columns.push_back(
        {.spec = columns()[j],
         .present = column.present,
         .missing = tally.seen - tally.weightless - column.present - column.out_of_bounds,
         .out_of_bounds = column.out_of_bounds,
         .min = if_any(column.min),
         .max = if_any(column.max),
         .mean = if_any(column.mean)});
  }
  return info;
}

const std::vector<ColumnSpec>& Sketch::columns() const { return state_->columns; }

const Options& Sketch::options() const { return state_->options; }

void Sketch::set_threads(int threads) { state_->options.threads = threads; }

Density Sketch::density() const {
  const std::scoped_lock guard(state_->lock);
  if (!state_->model) {
    if (state_->tally.used == 0) throw Error("the sketch has no rows, so there is no density yet");
    for (std::size_t j = 0; j < columns().size(); ++j) {
      if (state_->tally.columns[j].present > 0) continue;
      throw Error(label_of(columns(), j) + " has no values, so there is no density");
    }
    with_threads(options().threads, [&] {
      std::optional<Summary> spare;
      state_->model =
          std::make_shared<Model>(state_->settled(spare), state_->tally, columns(), options());
    });
  }
  return {state_->model, options().threads};
}

Sketch Sketch::frozen() const {
  auto state = std::make_unique<State>(columns(), options());
  state->tally = state_->tally;
  state->summary.reset();
  state->model = density().model_;
  return Sketch(std::move(state));
}

}  // namespace densketch
