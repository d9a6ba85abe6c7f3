#include "densketch/groups.h"

#include <algorithm>

#include "bindings.h"
#include "feed.h"
#include "omissions.h"
#include "saved.h"

namespace densketch::python {

namespace {

namespace nb = nanobind;

using Codes = nb::ndarray<const std::uint32_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using SharedGroups = Shared<Groups>;

/// Those of the groups that a batch has touched, since there may be many more. With no batch, of
/// all.
std::optional<Omissions> omissions_of(const Groups& groups, std::vector<std::string> values) {
  if (values.empty())
    std::ranges::transform(groups.list(), std::back_inserter(values), &GroupInfo::value);
  std::erase(values, "");
  values.emplace_back();
  Omissions omissions;
  for (const std::string& value : values) omissions.add(groups.find(value));
  omissions.add(groups.other());
  return omissions.if_any();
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
              return omissions_of(groups, codes.size() > 0 ? values : std::vector<std::string>());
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
  module.def("load", load_file);
}

}  // namespace densketch::python
