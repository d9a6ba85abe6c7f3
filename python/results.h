#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <span>

#include "table.h"

namespace densketch::python {

/// A NumPy vector that `answer(batch, out)` fills without the GIL, with `width` results a row.
template <class Answer>
nanobind::object results_for(Table& rows, std::size_t width, Answer answer) {
  namespace nb = nanobind;
  const nb::module_ numpy = nb::module_::import_("numpy");
  nb::list parts;
  const auto allocate = [&](std::size_t count) {
    const nb::gil_scoped_acquire locked;
    const nb::object part = numpy.attr("empty")(count);
    parts.append(part);
    return std::span(nb::cast<nb::ndarray<double, nb::c_contig>>(part).data(), count);
  };
  {
    const nb::gil_scoped_release unlocked;
    rows.for_each([&](const Batch& batch) { answer(batch, allocate(batch.rows * width)); });
  }
  if (parts.size() == 0) allocate(0);
  return parts.size() == 1 ? nb::object(parts[0]) : numpy.attr("concatenate")(parts);
}

}  // namespace densketch::python
