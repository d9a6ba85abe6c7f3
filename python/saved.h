#pragma once

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "densketch/sketch.h"
#include "shared.h"

// What sketches and groups have in common: how they are declared, and saved.

namespace densketch::python {

using ColumnTuple = std::tuple<std::string, double, double, std::optional<double>>;
/// The wavelet, the level and the threshold.
using SeriesTuple =
    std::tuple<std::optional<std::string>, std::optional<std::size_t>, std::optional<std::string>>;
/// As `Forgetting`.
using ForgettingTuple = std::tuple<std::optional<double>, std::optional<double>, bool>;
using SharedSketch = Shared<Sketch>;

struct Declaration {
  Declaration(const std::vector<ColumnTuple>& declared, std::string_view method,
              std::string_view memory, std::uint64_t seed, const SeriesTuple& series,
              const ForgettingTuple& forgetting) {
    for (const auto& [name, low, high, step] : declared)
      columns.push_back({name, {low, high}, step});
    const auto& [wavelet, level, threshold] = series;
    const auto& [half_life, window, by_time] = forgetting;
    options = {.method = parse_method(method),
               .memory = parse_memory(memory),
               .seed = seed,
               .series = {wavelet, level},
               .forgetting = {half_life, window, by_time}};
    if (threshold) options.series.threshold = parse_threshold(*threshold);
  }

  std::vector<ColumnSpec> columns;
  Options options;
};

template <class T>
auto declaration_of(Shared<T>& shared) {
  return shared.use([](const T& held) {
    std::vector<ColumnTuple> columns;
    for (const ColumnSpec& column : held.columns()) {
      columns.emplace_back(column.name, column.bounds.low, column.bounds.high, column.step);
    }
    const auto& [method, memory, threads, seed, series, forgetting] = held.options();
    SeriesTuple basis{series.wavelet, series.level, {}};
    if (series.threshold) std::get<2>(basis) = name_of(*series.threshold);
    return std::tuple(columns, name_of(method), memory, seed, basis,
                      ForgettingTuple(forgetting.half_life, forgetting.window, forgetting.by_time));
  });
}

template <class T>
nanobind::class_<Shared<T>> bind_saved(nanobind::module_& module, const char* name) {
  return bind_shared<T>(module, name)
      .def("declaration", declaration_of<T>)
      .def("save", [](Shared<T>& self, const std::filesystem::path& path, bool frozen) {
        self.use([&](const T& held) { frozen ? held.frozen().save(path) : held.save(path); });
      });
}

/// A method that makes a new sketch.
template <class T, class... Arguments>
auto making(auto make) {
  return [make](Shared<T>& self, const Arguments&... arguments) {
    return std::make_unique<SharedSketch>(
        self.use([&](const T& held) { return std::invoke(make, held, arguments...); }));
  };
}

}  // namespace densketch::python
