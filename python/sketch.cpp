#include "bindings.h"
#include "densketch/notation.h"
#include "feed.h"
#include "omissions.h"
#include "saved.h"

namespace densketch::python {

namespace {

namespace nb = nanobind;

nb::dict series_info_of(const SeriesInfo& info) {
  nb::list box;
  for (const Interval& side : info.box) box.append(nb::make_tuple(side.low, side.high));
  nb::dict result;
  result["wavelet"] = info.wavelet;
  result["level"] = info.level;
  result["threshold"] = name_of(info.threshold);
  result["box"] = box;
  result["outside_rows"] = info.outside_rows;
  result["incomplete_rows"] = info.incomplete_rows;
  return result;
}

nb::dict info_of(SharedSketch& shared) {
  const Info info = shared.use([](const Sketch& sketch) { return sketch.info(); });
  nb::list columns;
  for (const ColumnInfo& column : info.columns) {
    nb::dict entry;
    entry["name"] = column.spec.name;
    entry["missing"] = column.missing;
    entry["out_of_bounds"] = column.out_of_bounds;
    entry["min"] = column.min;
    entry["max"] = column.max;
    entry["mean"] = column.mean;
    columns.append(entry);
  }
  nb::dict result;
  result["method"] = name_of(info.method);
  result["frozen"] = info.frozen;
  result["rows"] = info.rows;
  result["skipped_rows"] = info.skipped_rows;
  result["weightless_rows"] = info.weightless_rows;
  result["held_rows"] = info.held_rows;
  result["memory"] = info.memory;
  result["columns"] = columns;
  if (info.latest_time) {
    result["latest_time"] = *info.latest_time;
    result["late_rows"] = info.late_rows;
  }
  if (info.series) result["series"] = series_info_of(*info.series);
  return result;
}

}  // namespace

void bind_sketch(nb::module_& module) {
  nb::class_<Declaration>(module, "Declaration")
      .def(nb::init<std::vector<ColumnTuple>, std::string_view, std::string_view, std::uint64_t,
                    SeriesTuple, ForgettingTuple>());
  nb::class_<Omissions>(module, "Omissions")
      .def_ro("missing", &Omissions::missing)
      .def_ro("out_of_bounds", &Omissions::out_of_bounds)
      .def_ro("outside_rows", &Omissions::outside_rows)
      .def_ro("late_rows", &Omissions::late_rows)
      .def_ro("timeless_rows", &Omissions::timeless_rows);
  bind_saved<Sketch>(module, "Sketch")
      .def("__init__",
           [](SharedSketch* self, const Declaration& declared) {
             new (self) SharedSketch(Sketch(declared.columns, declared.options));
           })
      .def(
          "update",
          [](SharedSketch& self, Table& table, const std::optional<Array>& weights,
             const std::optional<Array>& times) {
            const auto learn = [](Sketch& sketch, const Batch& batch, std::size_t) {
              sketch.update(batch);
            };
            return self.use([&](Sketch& sketch) {
              Feed{table, weights, times}.into(sketch, learn);
              Omissions omissions;
              omissions.add(&sketch);
              return omissions.if_any();
            });
          },
          nb::arg("table"), nb::arg("weights").none(), nb::arg("times").none())
      .def("info", info_of)
      .def("density",
           [](SharedSketch& self) {
             return self.use([](const Sketch& sketch) { return sketch.density(); });
           })
      .def("marginal", making<Sketch, std::vector<std::size_t>>(&Sketch::marginal))
      .def("conditional", making<Sketch, std::vector<Condition>>(&Sketch::conditional));
  module.def("parse_duration", parse_duration);
}

}  // namespace densketch::python
