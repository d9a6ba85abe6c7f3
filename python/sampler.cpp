#include <nanobind/stl/string_view.h>

#include <memory>

#include "bindings.h"
#include "densketch/sample.h"
#include "table.h"

namespace densketch::python {
namespace {

namespace nb = nanobind;

using Labels = nb::ndarray<const std::uint32_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

/// Hands a vector to NumPy, as a flat array of `Item`.
template <class Item, class T>
nb::ndarray<nb::numpy, Item> to_numpy(std::vector<T> values) {
  auto owned = std::make_unique<std::vector<T>>(std::move(values));
  const nb::capsule owner(
      owned.get(), [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
  std::vector<T>& kept = *owned.release();
  return {kept.data(), {kept.size() * sizeof(T) / sizeof(Item)}, owner};
}

nb::tuple choose(const Sampler& sampler, Table& table, std::size_t rows, const Labels& labels) {
  // A copy, since other threads may reach the sampler once the GIL is released.
  const Sampler copy = sampler;  // NOLINT(performance-unnecessary-copy-initialization)
  Sample sample;
  {
    const nb::gil_scoped_release unlocked;
    table.for_each([&](const Batch& batch) {
      sample =
          copy.choose({.rows = rows, .columns = batch.columns}, {labels.data(), labels.size()});
    });
  }
  return nb::make_tuple(to_numpy<std::int64_t>(std::move(sample.picks)),
                        to_numpy<double>(std::move(sample.weights)),
                        to_numpy<double>(std::move(sample.components)));
}

}  // namespace

void bind_sampler(nb::module_& module) {
  nb::class_<Sampler>(module, "Sampler")
      .def("__init__",
           [](Sampler* self, std::size_t size, std::string_view method, std::size_t pool,
              std::size_t mixtures, int threads, std::uint64_t seed) {
             new (self) Sampler({size, parse_sample_method(method), pool, mixtures, threads, seed});
           })
      .def("offer",
           [](Sampler& self, std::size_t rows) { return to_numpy<std::int64_t>(self.offer(rows)); })
      .def("merge", &Sampler::merge)
      .def("set_threads", &Sampler::set_threads)
      .def("seen", &Sampler::seen)
      .def("capacity", &Sampler::capacity)
      .def("candidates",
           [](const Sampler& self) { return to_numpy<std::int64_t>(self.candidates()); })
      .def("choose", choose)
      .def("__getstate__",
           [](const Sampler& self) {
             const std::string bytes = self.to_bytes();
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("__setstate__", [](Sampler& self, const nb::bytes& bytes) {
        new (&self) Sampler(Sampler::from_bytes({bytes.c_str(), bytes.size()}));
      });
}

}  // namespace densketch::python
