#include "bindings.h"

namespace densketch::python {

void bind_report(nanobind::module_& /*module*/) {}

}  // namespace densketch::python
