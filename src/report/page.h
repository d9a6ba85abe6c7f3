#pragma once

#include <string>

#include "report/scene.h"

namespace densketch::report {

/// Any text will do: the page shows it as it is.
struct Heading {
  std::string title;
  std::string subtitle = {};
};

/// One HTML file that needs no other.
std::string report_page(const Heading& heading, const Scene& scene);
/// The same page with nothing in it, which asks its server for what to show.
std::string live_page(const Heading& heading);

}  // namespace densketch::report
