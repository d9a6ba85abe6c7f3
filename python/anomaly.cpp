#include "bindings.h"

namespace densketch::python {

void bind_anomaly(nanobind::module_& /*module*/) {}

}  // namespace densketch::python
