#pragma once

#include <string>

#include "densketch/sketch.h"

// What `fit` says of the values that did not reach its sketch, or perhaps should not have.

namespace densketch::cli {

/// Throws if a column has none, and says what became of them.
void check_has_values(const Sketch& sketch, const std::string& first_input);
void tell_omissions(const Info& info);

}  // namespace densketch::cli
