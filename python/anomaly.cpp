#include <functional>

#include "bindings.h"
#include "densketch/scorer.h"
#include "results.h"
#include "shared.h"

namespace densketch::python {
namespace {

namespace nb = nanobind;

using Question = void (Scorer::*)(const Batch&, std::span<double>) const;

/// Binds a question with one result for each row, or one for each value.
void bind_question(nb::module_& module, const char* name, Question question, bool for_each_value) {
  module.def(name, [=](Shared<Sketch>& sketch, Table& rows) {
    const Scorer scorer = sketch.use([](const Sketch& fitted) { return Scorer(fitted); });
    return results_for(rows, for_each_value ? scorer.columns() : 1,
                       std::bind_front(question, &scorer));
  });
}

}  // namespace

void bind_anomaly(nb::module_& module) {
  bind_question(module, "anomaly_scores", &Scorer::score, false);
  bind_question(module, "tail_probabilities", &Scorer::tail_probability, false);
  bind_question(module, "blame", &Scorer::blame, true);
}

}  // namespace densketch::python
