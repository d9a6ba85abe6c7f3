#pragma once

#include <nanobind/nanobind.h>

namespace densketch::python {

void bind_anomaly(nanobind::module_& module);
void bind_change(nanobind::module_& module);
void bind_report(nanobind::module_& module);
void bind_density(nanobind::module_& module);
void bind_groups(nanobind::module_& module);
void bind_mixture(nanobind::module_& module);
void bind_sampler(nanobind::module_& module);
void bind_sketch(nanobind::module_& module);

}  // namespace densketch::python
