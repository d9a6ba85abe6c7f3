#include <memory>

#include "bindings.h"
#include "densketch/scorer.h"
#include "shared.h"
#include "table.h"

namespace densketch::python {
namespace {

namespace nb = nanobind;

using Question = void (Scorer::*)(const Batch&, std::span<double>) const;

/// Binds a question with one result for each row, or one for each value.
void bind_question(nb::module_& module, const char* name, Question question, bool for_each_value) {
  module.def(name, [=](Shared<Sketch>& sketch, Table& rows) {
    const Scorer scorer = sketch.use([](const Sketch& fitted) { return Scorer(fitted); });
    auto results = std::make_unique<std::vector<double>>();
    {
      const nb::gil_scoped_release unlocked;
      rows.for_each([&](const Batch& batch) {
        const std::size_t done = results->size();
        results->resize(done + batch.rows * (for_each_value ? batch.columns.size() : 1));
        (scorer.*question)(batch, std::span(*results).subspan(done));
      });
    }
    const std::span values(*results);
    const nb::capsule owner(results.release(), [](void* vector) noexcept {
      delete static_cast<std::vector<double>*>(vector);
    });
    return nb::ndarray<nb::numpy, double>(values.data(), {values.size()}, owner);
  });
}

}  // namespace

void bind_anomaly(nb::module_& module) {
  bind_question(module, "anomaly_scores", &Scorer::score, false);
  bind_question(module, "tail_probabilities", &Scorer::tail_probability, false);
  bind_question(module, "blame", &Scorer::blame, true);
}

}  // namespace densketch::python
