#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <functional>

#include "bindings.h"
#include "densketch/density.h"
#include "results.h"

namespace densketch::python {
namespace {

namespace nb = nanobind;

using Values = nb::ndarray<const double, nb::c_contig, nb::device::cpu>;
using Results = nb::ndarray<double, nb::c_contig, nb::device::cpu>;
using Unlocked = nb::call_guard<nb::gil_scoped_release>;

std::span<double> span_of(const Results& out) { return {out.data(), out.size()}; }

using AtPoints = void (Density::*)(const Batch&, std::span<double>) const;

template <AtPoints Function>
nb::object evaluate(const Density& density, Table& points) {
  return results_for(points, 1, std::bind_front(Function, &density));
}

/// Each axis, and then the densities.
nb::list on_grid(const Density& density, std::size_t points, const std::vector<Interval>& box) {
  nb::list vectors;
  {
    const nb::gil_scoped_release unlocked;
    const Axes axes = density.axes(points, box);
    for (const auto& axis : axes) std::ranges::copy(axis, add_vector(vectors, points).begin());
    density.pdf(axes, add_vector(vectors, size_of(axes)));
  }
  return vectors;
}

template <auto Function>
void map_column(const Density& density, std::size_t column, const Values& in, const Results& out) {
  (density.*Function)(column, {in.data(), in.size()}, span_of(out));
}

/// The function is given a copy of the rows, which it may keep.
Expectation expectation(const Density& density, const nb::callable& function, std::uint64_t draws,
                        std::uint64_t seed) {
  const auto call = [&](const Batch& rows, std::span<double> out) {
    const nb::gil_scoped_acquire locked;
    const nb::ndarray<nb::numpy, const double> view(rows.columns[0].data,
                                                    {rows.rows, rows.columns.size()});
    const auto values = nb::cast<Values>(function(nb::cast(view, nb::rv_policy::copy)));
    std::copy_n(values.data(), std::min(values.size(), out.size()), out.begin());
  };
  return density.expectation(call, draws, seed);
}

void bind_answers(nb::module_& module) {
  nb::class_<Interval>(module, "Interval")
      .def(nb::init<double, double>())
      .def_ro("low", &Interval::low)
      .def_ro("high", &Interval::high);
  nb::class_<Condition>(module, "Condition").def(nb::init<std::size_t, Interval>());
  nb::class_<PointMass>(module, "PointMass")
      .def_ro("value", &PointMass::value)
      .def_ro("mass", &PointMass::mass);
  nb::class_<Moments>(module, "Moments")
      .def_ro("mean", &Moments::mean)
      .def_ro("variance", &Moments::variance)
      .def_ro("skewness", &Moments::skewness)
      .def_ro("excess_kurtosis", &Moments::excess_kurtosis)
      .def_ro("covariance", &Moments::covariance);
  nb::class_<Mode>(module, "Mode")
      .def_ro("point", &Mode::point)
      .def_ro("density", &Mode::density)
      .def_ro("mass", &Mode::mass);
  nb::class_<Region>(module, "Region")
      .def_ro("level", &Region::level)
      .def_ro("intervals", &Region::intervals);
  nb::class_<Expectation>(module, "Expectation")
      .def_ro("value", &Expectation::value)
      .def_ro("standard_error", &Expectation::standard_error);
}

}  // namespace

void bind_density(nb::module_& module) {
  bind_answers(module);
  nb::class_<Density>(module, "Density")
      .def("pdf", evaluate<&Density::pdf>)
      .def("logpdf", evaluate<&Density::logpdf>)
      .def("grid", on_grid)
      .def(
          "masses",
          [](const Density& self, const Axes& edges, const Results& out) {
            self.masses(edges, span_of(out));
          },
          Unlocked())
      .def("cdf", map_column<&Density::cdf>, Unlocked())
      .def("quantile", map_column<&Density::quantile>, Unlocked())
      .def("point_masses", &Density::point_masses)
      .def(
          "probability",
          [](const Density& self, const std::vector<Condition>& all) {
            return self.probability(all);
          },
          Unlocked())
      .def("moments", &Density::moments, Unlocked())
      .def("modes", &Density::modes, Unlocked())
      .def("highest_density_region", &Density::highest_density_region, Unlocked())
      .def(
          "sample",
          [](const Density& self, const Results& rows, std::uint64_t seed) {
            self.sample(span_of(rows), seed);
          },
          Unlocked())
      .def("expectation", expectation, Unlocked());
}

}  // namespace densketch::python
