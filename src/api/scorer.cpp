#include "densketch/scorer.h"

#include "analysis/anomaly/model.h"
#include "api/checks.h"
#include "api/state.h"
#include "base/threads.h"

namespace densketch {

Scorer::Scorer(const Sketch& sketch)
    : model_(sketch.state().anomalies()), threads_(sketch.options().threads) {}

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
