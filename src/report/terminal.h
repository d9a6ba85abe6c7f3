#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "densketch/sketch.h"
#include "report/canvas.h"
#include "report/scene.h"

namespace densketch::report {

/// Lines of text: a curve for one column, a heat map for two, and small curves for more.
std::string draw(const Scene& scene, Terminal terminal);

/// Each column's shape in `width` characters, and then " log" if its axis is log-like. All are
/// empty if the sketch has no density yet.
std::vector<std::string> shapes(const Sketch& sketch, std::size_t width);

}  // namespace densketch::report
