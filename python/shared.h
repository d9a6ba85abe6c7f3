#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/unique_ptr.h>

#include <mutex>
#include <string>

namespace densketch::python {

/// With the GIL released, Python threads could reach one object together.
template <class T>
struct Shared {
  explicit Shared(T from) : object(std::move(from)) {}

  template <class Work>
  auto use(Work work) {
    const nanobind::gil_scoped_release unlocked;
    const std::scoped_lock guard(mutex);
    return work(object);
  }

  T object;
  std::mutex mutex;
};

/// Binds what every summary of a stream has: merging, threads, copying and pickling.
template <class T>
nanobind::class_<Shared<T>> bind_shared(nanobind::module_& module, const char* name) {
  return nanobind::class_<Shared<T>>(module, name)
      .def("merge",
           [](Shared<T>& self, Shared<T>& other) {
             // A copy, so that no thread holds two locks.
             const T theirs = other.use([](const T& object) { return object; });
             self.use([&](T& object) { object.merge(theirs); });
           })
      .def("set_threads",
           [](Shared<T>& self, int threads) {
             self.use([&](T& object) { object.set_threads(threads); });
           })
      .def("__copy__",
           [](Shared<T>& self) {
             return std::make_unique<Shared<T>>(self.use([](const T& object) { return object; }));
           })
      .def("__getstate__",
           [](Shared<T>& self) {
             const std::string bytes = self.use([](const T& object) { return object.to_bytes(); });
             return nanobind::bytes(bytes.data(), bytes.size());
           })
      .def("__setstate__", [](Shared<T>& self, const nanobind::bytes& bytes) {
        new (&self) Shared<T>(T::from_bytes({bytes.c_str(), bytes.size()}));
      });
}

}  // namespace densketch::python
