#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <span>

#include "table.h"

namespace densketch::python {

/// Appends a new NumPy vector to `parts`, and views it. It needs no GIL.
inline std::span<double> add_vector(nanobind::list& parts, std::size_t count) {
  namespace nb = nanobind;
  const nb::gil_scoped_acquire locked;
  const nb::object part = nb::module_::import_("numpy").attr("empty")(count);
  parts.append(part);
  return {nb::cast<nb::ndarray<double, nb::c_contig>>(part).data(), count};
}

/// A NumPy vector that `answer(batch, out)` fills without the GIL, with `width` results a row.
template <class Answer>
nanobind::object results_for(Table& rows, std::size_t width, Answer answer) {
  namespace nb = nanobind;
  nb::list parts;
  {
    const nb::gil_scoped_release unlocked;
    rows.for_each(
        [&](const Batch& batch) { answer(batch, add_vector(parts, batch.rows * width)); });
  }
  if (parts.empty()) add_vector(parts, 0);
  return parts.size() == 1 ? nb::object(parts[0])
                           : nb::module_::import_("numpy").attr("concatenate")(parts);
}

}  // namespace densketch::python
