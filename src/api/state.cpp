#include "api/state.h"

#include <algorithm>

#include "analysis/anomaly/model.h"
#include "api/checks.h"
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

/// A random sample of a summary's rows, with a gap for each value that it left out.
Rows pooled_rows(const Summary& summary, std::span<const ColumnSpec> columns) {
  Rows rows = summary.pool().leading(AnomalyModel::most_rows).weighted_rows();
  for (std::size_t j = 0; j < rows.columns.size(); ++j) {
    const Interval usable = usable_values(columns[j]);
    std::ranges::replace_if(
        rows.columns[j], [&](double value) { return !usable.contains(value); }, not_a_number);
  }
  return rows;
}

Rows drawn_rows(const Model& model, std::uint64_t seed) {
  std::vector<double> draws(AnomalyModel::most_rows * model.rank());
  model.draw({.seed = seed}, draws);
  Rows rows(model.rank());
  rows.append(Batch::of_rows(draws, model.rank()));
  return rows;
}

}  // namespace

Sketch::State::State(std::vector<ColumnSpec> specs, const Options& chosen, bool is_frozen)
    : columns(std::move(specs)), options(chosen) {
  if (options.method == Method::automatic && columns.size() <= 2) options.method = Method::wavelet;
  check(columns, options.method);
  if (options.memory > max_memory) {
    throw Error("memory: " + std::to_string(options.memory) + " bytes are past the limit of " +
                std::to_string(max_memory / 1'000'000'000) + "GB");
  }
  if (options.method != Method::series && options.series != SeriesOptions()) {
    throw Error("wavelet, level and threshold are for method series, and this is method " +
                std::string(name_of(options.method)));
  }
  tally.columns.resize(columns.size());
  if (!is_frozen) history.emplace(columns, options, needs_of(options.method, columns.size()));
}

const History& Sketch::State::live(std::string_view action) const {
  if (!history) throw Error("a frozen sketch cannot be " + std::string(action));
  return *history;
}

History& Sketch::State::live(std::string_view action) {
  return const_cast<History&>(std::as_const(*this).live(action));
}

const Summary* Sketch::State::pooled_summary(std::optional<Synopsis>& spare) const {
  if (!history || options.method == Method::series) return nullptr;
  return history->present(spare).summary();
}

std::shared_ptr<const Model> Sketch::State::fitted() const {
  const std::scoped_lock guard(lock);
  if (model) return model;
  if (tally.used == 0) throw Error("the sketch has no rows, so there is no density yet");
  with_threads(options.threads, [&] {
    isolated([&] {
      std::optional<Synopsis> spare;
      const Synopsis& present = live("fitted").present(spare);
      for (std::size_t j = 0; j < columns.size(); ++j) {
        if (present.tally.columns[j].present > 0) continue;
        throw Error(label_of(columns, j) + " has no values" +
                    (tally.columns[j].present > 0 ? " that are not forgotten" : "") +
                    ", so there is no density");
      }
      model = std::make_shared<Model>(fit_model(present, columns, options));
    });
  });
  return model;
}

std::shared_ptr<const AnomalyModel> Sketch::State::anomalies() const {
  const std::scoped_lock guard(lock);
  if (anomaly_model) return anomaly_model;

  with_threads(options.threads, [&] {
    isolated([&] {
      std::optional<Synopsis> spare;
      const Summary* summary = pooled_summary(spare);
      const Rows rows =
          summary != nullptr ? pooled_rows(*summary, columns) : drawn_rows(*fitted(), options.seed);
      if (rows.size() == 0) throw Error("the sketch has no rows, so it cannot score any yet");
      anomaly_model = std::make_shared<AnomalyModel>(rows, options.seed);
    });
  });
  return anomaly_model;
}

}  // namespace densketch
