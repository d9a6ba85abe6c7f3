#pragma once

#include <cstddef>
#include <string_view>

#include "report/canvas.h"
#include "report/scene.h"

namespace densketch::report {

/// The width of a whole panel, and the height of its plot without titles and labels.
struct Size {
  std::size_t width;
  std::size_t height;
};

/// Curves of one height make canvases of one height.
Canvas curve_panel(const Scene& scene, const picture::Axis& axis, Size size, bool has_scale);
Canvas heat_panel(const Scene& scene, const picture::Axis& x, const picture::Axis& y, Size size,
                  const Terminal& terminal);

/// A character that is filled this many eighths from the bottom.
std::string_view block(double eighths);

}  // namespace densketch::report
