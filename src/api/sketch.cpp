#include "densketch/sketch.h"

#include <algorithm>
#include <cmath>

#include "api/checks.h"
#include "api/state.h"
#include "base/threads.h"
#include "estimate/fit.h"

namespace densketch {
namespace {

void check(const std::vector<ColumnSpec>& columns, Method method) {
  const std::string found = ", and there are " + std::to_string(columns.size());
  if (columns.empty() || columns.size() > max_columns) {
    throw Error("a sketch takes 1 to " + std::to_string(max_columns) + " columns" + found);
  }
  if (method == Method::wavelet && columns.size() > max_wavelet_columns) {
    throw Error("method wavelet takes at most " + std::to_string(max_wavelet_columns) + " columns" +
                found + "; choose fewer, or method copula");
  }
  if (method == Method::series && columns.size() > max_series_columns) {
    throw Error("method series takes at most " + std::to_string(max_series_columns) + " columns" +
                found + "; choose fewer, or method copula");
  }
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (!(columns[j].bounds.low < columns[j].bounds.high)) {
      throw Error(label_of(columns, j) + ": the lower bound must be below the upper one");
    }
    if (!Interval{0, max_value}.contains(columns[j].step.value_or(0))) {
      throw Error(label_of(columns, j) + ": the step must be a finite number, 0 or more");
    }
    if (method == Method::series && columns[j].step > 0) {
      throw Error(label_of(columns, j) + ": method series takes values as they are, with no step");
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

SeriesInfo info_of(const Outline& outline, const Tally& tally) {
  return {.wavelet = outline.basis.wavelet_name,
          .level = outline.basis.level,
          .threshold = outline.threshold,
          .box = outline.basis.box,
          .outside_rows = outline.outside,
          .incomplete_rows = tally.seen - tally.weightless - outline.inside - outline.outside};
}

}  // namespace

Sketch::State::State(std::vector<ColumnSpec> specs, const Options& chosen)
    : columns(std::move(specs)), options(chosen) {
  if (options.method == Method::automatic) {
    options.method = columns.size() <= max_wavelet_columns ? Method::wavelet : Method::copula;
  }
  check(columns, options.method);
  tally.columns.resize(columns.size());
  if (options.method == Method::series) {
    // Files keep the basis that was chosen, so that the defaults are free to change.
    const Outline outline = series.emplace(columns, options.series, options.memory).outline();
    options.series = {outline.basis.wavelet_name, outline.basis.level, outline.threshold};
    return;
  }
  if (options.series != SeriesOptions()) {
    throw Error("wavelet, level and threshold are for method series, and this is method " +
                std::string(name_of(options.method)));
  }
  summary.emplace(columns, options.memory, options.seed, needs_of(options.method, columns.size()));
}

void Sketch::State::check_live(std::string_view action) const {
  if (is_frozen()) throw Error("a frozen sketch cannot be " + std::string(action));
}

void Sketch::State::freeze(std::shared_ptr<const Model> fitted) {
  model = std::move(fitted);
  summary.reset();
  series.reset();
}

std::shared_ptr<const Model> Sketch::State::fit() const {
  if (series) return std::make_shared<Model>(fit_model(*series, tally));
  std::optional<Summary> spare;
  return std::make_shared<Model>(fit_model(settled(spare), tally, columns, options));
}

const Summary& Sketch::State::settled(std::optional<Summary>& spare) const {
  if (!summary) throw Error("the sketch has no grids");
  if (summary->is_settled()) return *summary;
  Summary& copy = spare.emplace(*summary);
  copy.settle(tally);
  return copy;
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
  state_->check_live("updated");
  if (rows.columns.size() != columns().size()) {
    throw Error("the rows have " + std::to_string(rows.columns.size()) +
                " columns, and the sketch has " + std::to_string(columns().size()));
  }
  with_threads(options().threads, [&] {
    state_->tally.merge(tally_of(rows, columns()));
    if (state_->summary) state_->summary->add(rows, state_->tally);
    if (state_->series) state_->series->add(rows);
  });
  state_->model.reset();
}

void Sketch::merge(const Sketch& other) {
  if (&other == this) {
    merge(Sketch(other));
    return;
  }
  State& ours = *state_;
  const State& theirs = *other.state_;
  ours.check_live("merged");
  theirs.check_live("merged");
  check_mergeable(columns(), other.columns());
  if (ours.series.has_value() != theirs.series.has_value() ||
      needs_of(options().method, columns().size()) !=
          needs_of(other.options().method, columns().size())) {
    throw Error("cannot merge a " + std::string(name_of(other.options().method)) +
                " sketch into a " + std::string(name_of(options().method)) + " one");
  }
  with_threads(options().threads, [&] {
    // A series may refuse, so it goes before the tally. The other summary needs the new tally.
    if (ours.series && theirs.series) ours.series->merge(*theirs.series);
    ours.tally.merge(theirs.tally);
    if (ours.summary && theirs.summary) ours.summary->merge(*theirs.summary, ours.tally);
  });
  ours.model.reset();
}

Info Sketch::info() const {
  const Tally& tally = state_->tally;
  Info info{.method = options().method,
            .frozen = state_->is_frozen(),
            .rows = tally.used,
            .skipped_rows = tally.seen - tally.used,
            .weightless_rows = tally.weightless};
  const auto measure = [&](const auto& summary) {
    info.held_rows = summary.held_rows();
    info.memory = summary.bytes();
  };
  if (state_->summary) {
    measure(*state_->summary);
  } else if (const auto& series = state_->series) {
    measure(*series);
    info.series = info_of(series->outline(), tally);
  } else {
    info.memory = state_->model->bytes();
    if (const Series* fitted = state_->model->series())
      info.series = info_of(fitted->outline(), tally);
  }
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
    with_threads(options().threads, [&] { state_->model = state_->fit(); });
  }
  return {state_->model, columns(), options().threads};
}

Sketch Sketch::frozen() const { return conditional({}); }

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
  auto state = std::make_unique<State>(density.specs(), options);
  state->tally = state_->tally;
  state->tally.columns = picked<ColumnTally>(state_->tally.columns, columns);
  state->freeze(density.model_);
  return Sketch(std::move(state));
}

}  // namespace densketch
