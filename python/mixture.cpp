#include "densketch/mixture.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "bindings.h"
#include "densketch/options.h"
#include "shared.h"
#include "table.h"

namespace densketch::python {
namespace {

namespace nb = nanobind;

template <class T>
using Output = nb::ndarray<T, nb::c_contig, nb::device::cpu>;
using ParameterTuple = std::tuple<std::vector<double>, std::vector<double>, std::vector<double>>;

ParameterTuple as_tuple(const MixtureParameters& parameters) {
  return {parameters.weights, parameters.means, parameters.covariances};
}

Batch batch_of(const Array& rows, const std::optional<Array>& weights = {}) {
  Batch batch;
  Table({rows}).for_each([&](const Batch& whole) { batch = whole; });
  if (weights) {
    if (weights->ndim() != 1 || weights->size() != batch.rows) {
      throw Error("sample_weight must have one weight for each row");
    }
    batch.weights = column_of(*weights);
  }
  return batch;
}

template <auto Function>
void learn(Shared<GaussianMixture>& self, const Array& rows, const std::optional<Array>& weights) {
  const Batch batch = batch_of(rows, weights);
  self.use([&](GaussianMixture& mixture) { (mixture.*Function)(batch); });
}

template <auto Function, class T>
void query(const FittedMixture& mixture, const Array& rows, const Output<T>& out) {
  const Batch batch = batch_of(rows);
  const nb::gil_scoped_release unlocked;
  (mixture.*Function)(batch, {out.data(), out.size()});
}

auto score(const FittedMixture& mixture, const Array& rows, const std::optional<Array>& weights) {
  const Batch batch = batch_of(rows, weights);
  const nb::gil_scoped_release unlocked;
  const auto [mean, bic, aic] = mixture.score(batch);
  return std::tuple(mean, bic, aic);
}

void sample(const FittedMixture& mixture, std::uint64_t seed, const Output<double>& rows,
            const Output<std::int64_t>& labels) {
  const nb::gil_scoped_release unlocked;
  mixture.sample(seed, {rows.data(), rows.size()}, {labels.data(), labels.size()});
}

void bind_options(nb::module_& module) {
  nb::enum_<Covariance>(module, "Covariance")
      .value("full", Covariance::full)
      .value("tied", Covariance::tied)
      .value("diag", Covariance::diagonal)
      .value("spherical", Covariance::spherical);
  nb::enum_<Seeding>(module, "Seeding")
      .value("k_means", Seeding::k_means)
      .value("k_means_plus_plus", Seeding::k_means_plus_plus)
      .value("random_rows", Seeding::random_rows);
  nb::class_<MixtureOptions>(module, "MixtureOptions")
      .def(nb::init())
      .def_rw("components", &MixtureOptions::components)
      .def_rw("max_components", &MixtureOptions::max_components)
      .def_rw("covariance", &MixtureOptions::covariance)
      .def_rw("tolerance", &MixtureOptions::tolerance)
      .def_rw("max_iterations", &MixtureOptions::max_iterations)
      .def_rw("starts", &MixtureOptions::starts)
      .def_rw("seeding", &MixtureOptions::seeding)
      .def_rw("ridge", &MixtureOptions::ridge, nb::arg().none())
      .def_rw("seed", &MixtureOptions::seed)
      .def_prop_rw(
          "start", [](const MixtureOptions& self) { return as_tuple(self.start); },
          [](MixtureOptions& self, const ParameterTuple& start) {
            std::tie(self.start.weights, self.start.means, self.start.covariances) = start;
          });
}

}  // namespace

void bind_mixture(nb::module_& module) {
  bind_options(module);
  nb::class_<FittedMixture>(module, "FittedMixture")
      .def("components", &FittedMixture::components)
      .def("parameters", [](const FittedMixture& self) { return as_tuple(self.parameters()); })
      .def("whiteners", &FittedMixture::whiteners)
      .def("convergence",
           [](const FittedMixture& self) {
             return std::tuple(self.convergence().converged, self.convergence().log_likelihoods);
           })
      .def("logpdf", query<&FittedMixture::logpdf, double>)
      .def("predict", query<&FittedMixture::predict, std::int64_t>)
      .def("responsibilities", query<&FittedMixture::responsibilities, double>)
      .def("score", score, nb::arg("rows"), nb::arg("weights").none())
      .def("sample", sample);
  bind_shared<GaussianMixture>(module, "GaussianMixture")
      .def("__init__",
           [](Shared<GaussianMixture>* self, std::size_t columns, const MixtureOptions& options,
              std::string_view memory) {
             new (self) Shared(GaussianMixture(columns, options, parse_memory(memory)));
           })
      .def("fit", learn<&GaussianMixture::fit>, nb::arg("rows"), nb::arg("weights").none())
      .def("update", learn<&GaussianMixture::update>, nb::arg("rows"), nb::arg("weights").none())
      .def("fitted", [](Shared<GaussianMixture>& self) {
        return self.use([](GaussianMixture& mixture) { return mixture.fitted(); });
      });
}

}  // namespace densketch::python
