#include <nanobind/stl/array.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "bindings.h"
#include "picture/picture.h"

namespace densketch::python {
namespace {

namespace nb = nanobind;
using picture::Axis;
using Unlocked = nb::call_guard<nb::gil_scoped_release>;

template <auto Function>
std::vector<double> map_each(const Axis& axis, std::vector<double> numbers) {
  for (double& number : numbers) number = (axis.*Function)(number);
  return numbers;
}

void bind_axis(nb::module_& module) {
  nb::class_<picture::Tick>(module, "Tick")
      .def_ro("value", &picture::Tick::value)
      .def_ro("label", &picture::Tick::label);
  nb::class_<Axis>(module, "Axis")
      .def_static(
          "of",
          [](const Density& density, std::size_t column, std::string_view spacing, double smooth) {
            return Axis::of({&density, 1}, column, {picture::parse_spacing(spacing), smooth});
          },
          Unlocked())
      .def("positions", map_each<&Axis::position>)
      .def("values", map_each<&Axis::value>)
      .def("ticks",
           [](const Axis& axis, double room, bool stacked) {
             return axis.ticks(room, stacked ? picture::Labels::stacked : picture::Labels::in_line);
           })
      .def("breaks", &Axis::breaks)
      .def("title", &Axis::title)

      .def("is_plain", &Axis::is_plain)
      .def("is_address", [](const Axis& axis) { return axis.notation == Notation::address; });
}

void bind_figures(nb::module_& module) {
  nb::class_<picture::Stem>(module, "Stem")
      .def_ro("value", &picture::Stem::value)
      .def_ro("height", &picture::Stem::height)
      .def_ro("label", &picture::Stem::label)
      .def_ro("room", &picture::Stem::room);
  nb::class_<picture::Curve>(module, "Curve")
      .def_static(
          "of",
          [](const Density& density, const Axis& axis, std::size_t cells) {
            return picture::curves({&density, 1}, axis, cells).front();
          },
          Unlocked())
      .def_ro("heights", &picture::Curve::heights)
      .def_ro("stems", &picture::Curve::stems)
      .def_ro("top", &picture::Curve::top)
      .def_ro("unit", &picture::Curve::unit)
      .def_ro("remark", &picture::Curve::remark);
  nb::class_<picture::HeatMap>(module, "HeatMap")
      .def_static(
          "of",
          [](const Density& density, const Axis& x, const Axis& y, std::size_t cells) {
            return picture::heat_maps({&density, 1}, x, y, cells, cells).front();
          },
          Unlocked())
      .def_ro("shades", &picture::HeatMap::shades)
      .def_ro("levels", &picture::HeatMap::levels)
      .def_ro("has_contours", &picture::HeatMap::has_contours);
}

}  // namespace

void bind_report(nb::module_& module) {
  bind_axis(module);
  bind_figures(module);
  module.attr("contour_percents") = picture::contour_percents;
  module.def("shade_colour", [](double shade, bool dark) {
    return picture::shade_colour(shade,
                                 dark ? picture::Background::dark : picture::Background::light);
  });
}

}  // namespace densketch::python
