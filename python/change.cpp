#include "densketch/change.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <iterator>

#include "bindings.h"
#include "densketch/compare.h"
#include "densketch/notation.h"
#include "shared.h"
#include "table.h"

namespace densketch::python {
namespace {

namespace nb = nanobind;

using Names = std::vector<std::string>;
using Codes = nb::ndarray<const std::uint32_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
/// The numbers, each column of text with its dictionary, and the times.
using RowsTuple =
    std::tuple<std::vector<Array>, std::vector<std::pair<Codes, Names>>, std::optional<Array>>;
using StretchPair = std::pair<double, bool>;
/// The window, arl, min_effect, max_pairs, flag_below, silence, threads and seed.
using OptionsTuple =
    std::tuple<StretchPair, StretchPair, double, std::size_t, double, double, int, std::uint64_t>;
using SharedDetector = Shared<ChangeDetector>;

Schema schema_of(const Names& numbers, const Names& texts) {
  Schema schema{.texts = texts};
  for (const std::string& name : numbers) schema.numbers.push_back({name});
  return schema;
}

ChangeOptions options_of(const OptionsTuple& options) {
  const auto& [window, arl, min_effect, max_pairs, flag_below, silence, threads, seed] = options;
  return {{window.first, window.second},
          {arl.first, arl.second},
          {min_effect, max_pairs},
          flag_below,
          silence,
          threads,
          seed};
}

/// Views of the caller's rows.
struct Views {
  explicit Views(const RowsTuple& given) {
    const auto& [numbers, labels, times] = given;
    Table(numbers).for_each([&](const Batch& batch) { rows = batch; });
    for (const auto& [codes, dictionary] : labels)
      texts.push_back({{codes.data(), codes.size()}, dictionary});
    if (numbers.empty() && !texts.empty()) rows.rows = texts[0].codes.size();
    if (!times) return;
    if (times->ndim() != 1 || times->size() != rows.rows)
      throw Error("time must have one value for each row");
    rows.times = column_of(*times);
  }

  Batch rows;
  std::vector<TextColumn> texts;
};

/// A text from a file need not be UTF-8.
nb::object text_of(const std::string& text) {
  return nb::bytes(text.data(), text.size()).attr("decode")("utf-8", "replace");
}

nb::object key_of(const Schema& schema, std::size_t column) {
  return schema.name(column).empty() ? nb::int_(column) : text_of(schema.name(column));
}

nb::list keys_of(const Schema& schema, std::span<const std::size_t> columns) {
  nb::list keys;
  for (const std::size_t column : columns) keys.append(key_of(schema, column));
  return keys;
}

/// Each is a tuple of the fields of the Python class of the same name.
nb::list findings_of(const Schema& schema, std::span<const Finding> findings) {
  nb::list result;
  for (const Finding& finding : findings) {
    nb::list box;
    for (const Side& side : finding.box) {
      box.append(nb::make_tuple(key_of(schema, side.column), side.range.low, side.range.high,
                                side.value ? text_of(*side.value) : nb::none()));
    }
    result.append(nb::make_tuple(name_of(finding.cause), keys_of(schema, finding.columns), box,
                                 finding.before, finding.after, text_of(finding.text)));
  }
  return result;
}

nb::list events_of(const Schema& schema, std::span<const Event> events) {
  nb::list result;
  for (const Event& event : events) {
    result.append(nb::make_tuple(findings_of(schema, event.findings), name_of(event.kind),
                                 event.row, keys_of(schema, event.columns), text_of(event.text),
                                 event.time, event.alarm, event.provisional,
                                 event.tail_probability));
  }
  return result;
}

/// `feed(take)` calls `take(rows, texts)` on each batch. Returns the events, and each closed
/// window's score over its threshold.
template <class Feed>
nb::tuple update_by(SharedDetector& shared, Feed feed) {
  std::vector<Event> events;
  std::vector<double> scores;
  shared.use([&](ChangeDetector& detector) {
    feed([&](const Batch& rows, std::span<const TextColumn> texts = {}) {
      std::ranges::move(detector.update(rows, texts), std::back_inserter(events));
      for (const Check& check : detector.checks()) scores.push_back(check.score / check.threshold);
    });
  });
  // The schema never changes, so it may be read without the lock.
  return nb::make_tuple(events_of(shared.object.schema(), events), scores);
}

nb::dict status_of(SharedDetector& shared) {
  const ChangeStatus status =
      shared.use([](const ChangeDetector& detector) { return detector.status(); });
  nb::dict result;
  result["rows"] = status.rows;
  result["checks"] = status.checks;
  result["alarms"] = status.alarms;
  result["armed"] = status.is_armed;
  result["alarmed"] = status.is_alarmed;
  result["windows_to_calibrate"] = status.windows_to_calibrate;
  result["threshold"] = status.threshold;
  result["smallest_flood"] = status.smallest_flood;
  return result;
}

nb::tuple compare_sides(const Excerpt& before, const Excerpt& after, double min_effect,
                        std::size_t max_pairs, double alpha, int threads) {
  Comparison found;
  {
    const nb::gil_scoped_release unlocked;
    found = compare(before, after, {{min_effect, max_pairs}, {}, alpha, threads});
  }
  nb::dict distances;
  for (std::size_t j = 0; j < found.distances.size(); ++j)
    distances[key_of(found.schema, j)] = found.distances[j];
  return nb::make_tuple(
      findings_of(found.schema, found.findings), found.changed, found.p_value, found.distance,
      distances, keys_of(found.schema, columns_of(found.findings)), found.unmatched, found.text);
}

void bind_compare(nb::module_& module) {
  nb::class_<Excerpt>(module, "Excerpt")
      .def("__init__",
           [](Excerpt* self, const Names& numbers, const Names& texts, std::uint64_t seed) {
             new (self) Excerpt(schema_of(numbers, texts), seed);
           })
      .def_static("of",
                  [](Shared<Sketch>& shared) {
                    return shared.use([](const Sketch& sketch) { return Excerpt(sketch); });
                  })
      .def("update", [](Excerpt& self, const RowsTuple& rows) {
        const Views views(rows);
        const nb::gil_scoped_release unlocked;
        self.update(views.rows, views.texts);
      });
  module.def("compare", compare_sides);
}

}  // namespace

void bind_change(nb::module_& module) {
  bind_compare(module);

  nb::class_<SharedDetector>(module, "ChangeDetector")
      .def("__init__",
           [](SharedDetector* self, const Names& numbers, const Names& texts,
              const OptionsTuple& options) {
             new (self)
                 SharedDetector(ChangeDetector(schema_of(numbers, texts), options_of(options)));
           })
      .def("learn_sketch",
           [](SharedDetector& self, Shared<Sketch>& shared) {
             // A copy, so that no thread holds two locks.
             const Sketch sketch = shared.use([](const Sketch& it) { return it; });
             self.use([&](ChangeDetector& it) { it.learn(sketch); });
           })
      .def_static("load",
                  [](const std::filesystem::path& path) {
                    return std::make_unique<SharedDetector>(ChangeDetector::load(path));
                  })
      .def("update",
           [](SharedDetector& self, Table& rows) {
             return update_by(self, [&](auto take) { rows.for_each(take); });
           })
      .def("update",
           [](SharedDetector& self, const RowsTuple& rows) {
             const Views views(rows);
             return update_by(self, [&](auto take) { take(views.rows, views.texts); });
           })
      .def("idle",
           [](SharedDetector& self, double seconds) {
             return events_of(self.object.schema(),
                              self.use([&](ChangeDetector& it) { return it.idle(seconds); }));
           })
      .def("learn",
           [](SharedDetector& self, const RowsTuple& rows) {
             const Views views(rows);
             self.use([&](ChangeDetector& it) { it.learn(views.rows, views.texts); });
           })
      .def("restart",
           [](SharedDetector& self) { self.use([](ChangeDetector& it) { it.restart(); }); })
      .def("status", status_of)
      .def("names",
           [](SharedDetector& self) {
             const Schema& schema = self.object.schema();
             Names numbers;
             for (const ColumnSpec& column : schema.numbers) numbers.push_back(column.name);
             return std::pair(numbers, schema.texts);
           })
      .def("options",
           [](SharedDetector& self) {
             const auto [window, arl, scrutiny, flag_below, silence, threads, seed] =
                 self.use([](const ChangeDetector& it) { return it.options(); });
             return OptionsTuple({window.amount, window.is_time}, {arl.amount, arl.is_time},
                                 scrutiny.min_effect, scrutiny.max_pairs, flag_below, silence,
                                 threads, seed);
           })
      .def("set_options",
           [](SharedDetector& self, const OptionsTuple& options) {
             self.use([&](ChangeDetector& it) { it.set_options(options_of(options)); });
           })
      .def("save",
           [](SharedDetector& self, const std::filesystem::path& path) {
             self.use([&](const ChangeDetector& it) { it.save(path); });
           })
      .def("__getstate__",
           [](SharedDetector& self) {
             const std::string bytes =
                 self.use([](const ChangeDetector& it) { return it.to_bytes(); });
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("__setstate__", [](SharedDetector& self, const nb::bytes& bytes) {
        new (&self) SharedDetector(ChangeDetector::from_bytes({bytes.c_str(), bytes.size()}));
      });
}

}  // namespace densketch::python
