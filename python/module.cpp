#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings.h"
#include "densketch/error.h"
#include "table.h"

NB_MODULE(_core, module) {
  namespace nb = nanobind;
  using namespace densketch::python;
  // Objects that are still alive at exit are not faults, and users can do nothing about them.
  nb::set_leak_warnings(false);
  module.attr("__version__") = DENSKETCH_VERSION;
  const nb::exception<densketch::Error> error(module, "Error", PyExc_ValueError);
  nb::class_<Table>(module, "Table")
      .def("__init__", [](Table* self, Array array) { new (self) Table({std::move(array)}); })
      .def(nb::init<std::vector<Array>>())
      .def(nb::init<nb::capsule, std::optional<std::size_t>>(), nb::arg("stream"),
           nb::arg("rows").none())
      .def("names", &Table::names)
      .def("select", &Table::select);
  module.def("labels_of", labels_of);
  bind_sketch(module);
  bind_groups(module);
  bind_density(module);
  bind_anomaly(module);
  bind_change(module);
  bind_report(module);
  bind_mixture(module);
  bind_sampler(module);
}
