#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "bindings.h"
#include "densketch/groups.h"
#include "densketch/notation.h"
#include "shared.h"
#include "table.h"

namespace densketch::python {
namespace {

namespace nb = nanobind;

using Codes = nb::ndarray<const std::uint32_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using ColumnTuple = std::tuple<std::string, double, double, std::optional<double>>;
/// The wavelet, the level and the threshold.
using SeriesTuple =
    std::tuple<std::optional<std::string>, std::optional<std::size_t>, std::optional<std::string>>;
/// As `Forgetting`.
using ForgettingTuple = std::tuple<std::optional<double>, std::optional<double>, bool>;
using SharedSketch = Shared<Sketch>;
using SharedGroups = Shared<Groups>;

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

/// The caller's rows, with the arrays that hold one more value for each.
struct Feed {
  Table& table;
  const std::optional<Array>& weights;
  const std::optional<Array>& times;
  std::optional<std::size_t> codes = {};

  /// Calls `learn(target, batch, first_row)`. If that fails, the target is as it was.
  template <class T, class Learn>
  void into(T& target, Learn learn) const {
    if (table.rows()) check(*table.rows(), /*is_all=*/true);
    // A batch is taken whole or not at all, so only several of them need a copy.
    std::optional<T> next;
    const std::size_t rows = for_each([&](const Batch& batch, std::size_t first) {
      if (!next && batch.rows != table.rows()) next = target;
      learn(next ? *next : target, batch, first);
    });
    check(rows, /*is_all=*/true);
    if (next) target = std::move(*next);
  }

 private:
  void check(std::size_t rows, bool is_all) const {
    const auto misfits = [&](std::size_t size) { return size < rows || (is_all && size > rows); };
    if (weights && (weights->ndim() != 1 || misfits(weights->size()))) {
      throw Error("sample_weight must have one weight for each row");
    }
    if (times && (times->ndim() != 1 || misfits(times->size()))) {
      throw Error("time must have one value for each row");
    }
    if (codes && misfits(*codes)) throw Error("by must have one value for each row");
  }

  template <class Learn>
  std::size_t for_each(Learn learn) const {
    std::size_t done = 0;
    const auto rest_of = [&](const Array& array) {
      Column column = column_of(array);
      column.data =
          static_cast<const char*>(column.data) + static_cast<std::ptrdiff_t>(done) * column.stride;
      return column;
    };
    table.for_each([&](Batch batch) {
      check(done + batch.rows, /*is_all=*/false);
      if (weights) batch.weights = rest_of(*weights);
      if (times) batch.times = rest_of(*times);
      learn(batch, done);
      done += batch.rows;
    });
    return done;
  }
};

/// What some sketches have left out, over their lives.
struct Omissions {
  std::uint64_t missing = 0;
  std::uint64_t out_of_bounds = 0;
  std::uint64_t outside_rows = 0;
  std::uint64_t late_rows = 0;
  std::uint64_t timeless_rows = 0;

  void add(const Sketch* sketch) {
    if (sketch == nullptr) return;
    const Info info = sketch->quick_info();
    for (const ColumnInfo& column : info.columns) {
      missing += column.missing;
      out_of_bounds += column.out_of_bounds;
    }
    outside_rows += info.series ? info.series->outside_rows : 0;
    late_rows += info.late_rows;
    timeless_rows += info.latest_time ? info.weightless_rows : 0;
  }
  std::optional<Omissions> if_any() const {
    return *this == Omissions() ? std::nullopt : std::optional(*this);
  }
  bool operator==(const Omissions&) const = default;
};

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

/// Binds what sketches and groups both have.
template <class T>
nb::class_<Shared<T>> bind_saved(nb::module_& module, const char* name) {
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

void bind_groups(nb::module_& module) {
  const auto copy_of = [](const Sketch* sketch) {
    return sketch != nullptr ? std::make_unique<SharedSketch>(*sketch) : nullptr;
  };
  bind_saved<Groups>(module, "Groups")
      .def("__init__",
           [](SharedGroups* self, const std::string& by, const Declaration& declared) {
             new (self) SharedGroups(Groups(by, declared.columns, declared.options));
           })
      .def(
          "update",
          [](SharedGroups& self, Table& table, const std::optional<Array>& weights,
             const std::optional<Array>& times, const Codes& codes,
             const std::vector<std::string>& values) {
            const auto learn = [&](Groups& groups, const Batch& batch, std::size_t first) {
              groups.update(batch, {{codes.data() + first, batch.rows}, values});
            };
            return self.use([&](Groups& groups) {
              Feed{table, weights, times, codes.size()}.into(groups, learn);
              Omissions omissions;
              for (const std::string& value : values) {
                if (!value.empty()) omissions.add(groups.find(value));
              }
              omissions.add(groups.find(""));
              omissions.add(groups.other());
              return omissions.if_any();
            });
          },
          nb::arg("table"), nb::arg("weights").none(), nb::arg("times").none(), nb::arg("codes"),
          nb::arg("values"))
      .def("by",
           [](SharedGroups& self) {
             return self.use([](const Groups& groups) { return groups.by(); });
           })
      .def("memory",
           [](SharedGroups& self) {
             return self.use([](const Groups& groups) { return groups.memory(); });
           })
      .def("list",
           [](SharedGroups& self) {
             std::vector<std::tuple<std::string, std::uint64_t, std::uint64_t>> all;
             for (const GroupInfo& group :
                  self.use([](const Groups& groups) { return groups.list(); })) {
               all.emplace_back(group.value, group.rows, group.rows_in_other);
             }
             return all;
           })
      .def("find",
           [=](SharedGroups& self, const std::string& value) {
             return self.use([&](const Groups& groups) { return copy_of(groups.find(value)); });
           })
      .def("other",
           [=](SharedGroups& self) {
             return self.use([&](const Groups& groups) { return copy_of(groups.other()); });
           })
      .def("merged", making<Groups>(&Groups::merged));
}

nb::object load_file(const std::filesystem::path& path) {
  auto held = [&] {
    const nb::gil_scoped_release unlocked;
    return load(path);
  }();
  return std::visit(
      []<class T>(T& one) { return nb::cast(std::make_unique<Shared<T>>(std::move(one))); }, held);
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
  bind_groups(module);
  module.def("load", load_file);
  module.def("parse_duration", parse_duration);
}

}  // namespace densketch::python
