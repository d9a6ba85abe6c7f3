#include "bindings.h"

namespace densketch::python {

void bind_change(nanobind::module_& /*module*/) {}

}  // namespace densketch::python
