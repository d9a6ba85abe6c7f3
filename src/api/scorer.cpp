#include "densketch/scorer.h"

#include <algorithm>

#include "analysis/anomaly/model.h"
#include "api/checks.h"
#include "api/state.h"
#include "base/threads.h"

namespace densketch {
namespace {

/// A random sample of the sketch's rows, with a gap for each value that the sketch left out.
Rows sample_of(const Sketch& sketch) {
  const Sketch::State& state = sketch.state();
  if (state.tally.used == 0) throw Error("the sketch has no rows, so it cannot score any yet");
  if (!state.summary) throw Error("a sketch that holds no rows cannot score");
  std::optional<Summary> spare;
  Rows rows = state.settled(spare).pool().tightened().weighted_rows();
  for (std::size_t j = 0; j < rows.columns.size(); ++j) {
    const Interval usable = usable_values(state.columns[j]);
    std::ranges::replace_if(
        rows.columns[j], [&](double value) { return !usable.contains(value); }, not_a_number);
  }
  return rows;
}

}  // namespace

Scorer::Scorer(const Sketch& sketch) : threads_(sketch.options().threads) {
  with_threads(threads_, [&] {
    model_ = std::make_shared<AnomalyModel>(sample_of(sketch), sketch.options().seed);
  });
}

std::size_t Scorer::columns() const { return model_->width(); }

void Scorer::score(const Batch& rows, std::span<double> out) const {
  check_width("the rows have", rows.columns.size(), columns());
  check_room(out, rows.rows);
  with_threads(threads_, [&] { model_->score(rows, out.data()); });
}

void Scorer::tail_probability(const Batch& rows, std::span<double> out) const {
  score(rows, out);
  with_threads(threads_, [&] {
    for_ranges(out.size(), 16 * block_rows, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) out[i] = tail_probability(out[i]);
    });
  });
}

void Scorer::blame(const Batch& rows, std::span<double> out) const {
  check_width("the rows have", rows.columns.size(), columns());
  check_room(out, rows.rows * columns());
  with_threads(threads_, [&] { model_->blame(rows, out.data()); });
}

}  // namespace densketch
