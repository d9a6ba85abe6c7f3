#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "bindings.h"
#include "densketch/sketch.h"
#include "shared.h"
#include "table.h"

namespace densketch::python {
namespace {

namespace nb = nanobind;

using ColumnTuple = std::tuple<std::string, double, double, std::optional<double>>;
/// The wavelet, the level and the threshold.
using SeriesTuple =
    std::tuple<std::optional<std::string>, std::optional<std::size_t>, std::optional<std::string>>;
using SharedSketch = Shared<Sketch>;

Sketch make_sketch(const std::vector<ColumnTuple>& columns, std::string_view method,
                   std::string_view memory, std::uint64_t seed, const SeriesTuple& series) {
  std::vector<ColumnSpec> specs;
  specs.reserve(columns.size());
  for (const auto& [name, low, high, step] : columns) specs.push_back({name, {low, high}, step});
  const auto& [wavelet, level, threshold] = series;
  Options options{.method = parse_method(method),
                  .memory = parse_memory(memory),
                  .seed = seed,
                  .series = {wavelet, level}};
  if (threshold) options.series.threshold = parse_threshold(*threshold);
  return Sketch(std::move(specs), options);
}

void feed(Sketch& sketch, Table& table, const std::optional<Array>& weights) {
  const auto mismatch = [] { return Error("sample_weight must have one weight for each row"); };
  if (weights &&
      (weights->ndim() != 1 || table.rows().value_or(weights->size()) != weights->size())) {
    throw mismatch();
  }
  std::size_t done = 0;
  table.for_each([&](Batch batch) {
    if (weights) {
      if (done + batch.rows > weights->size()) throw mismatch();
      Column column = column_of(*weights);
      column.data =
          static_cast<const char*>(column.data) + static_cast<std::ptrdiff_t>(done) * column.stride;
      batch.weights = column;
    }
    sketch.update(batch);
    done += batch.rows;
  });
  if (weights && done != weights->size()) throw mismatch();
}

/// Returns whether the sketch has now left out any value.
bool update(SharedSketch& shared, Table& table, const std::optional<Array>& weights) {
  return shared.use([&](Sketch& sketch) {
    if (table.rows()) {
      feed(sketch, table, weights);
    } else {
      // A stream may fail halfway, and the sketch must then be as it was.
      Sketch next = sketch;
      feed(next, table, weights);
      sketch = std::move(next);
    }
    const Info info = sketch.info();
    if (info.series && info.series->outside_rows > 0) return true;
    return std::ranges::any_of(info.columns, [](const ColumnInfo& column) {
      return column.missing + column.out_of_bounds > 0;
    });
  });
}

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
  if (info.series) result["series"] = series_info_of(*info.series);
  return result;
}

auto declaration_of(SharedSketch& shared) {
  return shared.use([](const Sketch& sketch) {
    std::vector<ColumnTuple> columns;
    for (const ColumnSpec& column : sketch.columns()) {
      columns.emplace_back(column.name, column.bounds.low, column.bounds.high, column.step);
    }
    const Options& options = sketch.options();
    return std::tuple(columns, name_of(options.method), options.memory, options.seed);
  });
}

void bind_sketch(nb::module_& module) {
  bind_shared<Sketch>(module, "Sketch")
      .def("__init__",
           [](SharedSketch* self, const std::vector<ColumnTuple>& columns, std::string_view method,
              std::string_view memory, std::uint64_t seed, const SeriesTuple& series) {
             new (self) SharedSketch(make_sketch(columns, method, memory, seed, series));
           })
      .def("update", update, nb::arg("table"), nb::arg("weights").none())
      .def("info", info_of)
      .def("declaration", declaration_of)
      .def("density",
           [](SharedSketch& self) {
             return self.use([](const Sketch& sketch) { return sketch.density(); });
           })
      .def("marginal",
           [](SharedSketch& self, const std::vector<std::size_t>& columns) {
             return std::make_unique<SharedSketch>(
                 self.use([&](const Sketch& sketch) { return sketch.marginal(columns); }));
           })
      .def("conditional",
           [](SharedSketch& self, const std::vector<Condition>& conditions) {
             return std::make_unique<SharedSketch>(
                 self.use([&](const Sketch& sketch) { return sketch.conditional(conditions); }));
           })
      .def("save",
           [](SharedSketch& self, const std::filesystem::path& path, bool frozen) {
             self.use([&](const Sketch& sketch) {
               frozen ? sketch.frozen().save(path) : sketch.save(path);
             });
           })
      .def_static("load", [](const std::filesystem::path& path) {
        const nb::gil_scoped_release unlocked;
        return std::make_unique<SharedSketch>(Sketch::load(path));
      });
}

}  // namespace
}  // namespace densketch::python

NB_MODULE(_core, module) {
  namespace nb = nanobind;
  using namespace densketch::python;
  // Objects that are still alive at exit are not faults, and users can do nothing about them.
  nb::set_leak_warnings(false);
  module.attr("__version__") = DENSKETCH_VERSION;
  const nb::exception<densketch::Error> error(module, "Error", PyExc_ValueError);
  nb::class_<Table>(module, "Table")
      .def(nb::init<std::vector<Array>>())
      .def(nb::init<nb::capsule>())
      .def("names", &Table::names)
      .def("select", &Table::select);
  bind_sketch(module);
  bind_density(module);
  bind_anomaly(module);
  bind_change(module);
  bind_report(module);
  bind_mixture(module);
  bind_sampler(module);
}
