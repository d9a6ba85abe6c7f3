#include "report/page.h"

#include <fmt/format.h>

#include "report/json.h"
#include "report/scene_json.h"

// The assembler copies in the files that CMake names, which takes no time to compile or to load.
asm(".pushsection .rodata\n"
    "densketch_page_head: .incbin \"" DENSKETCH_WEB
    "/page.html\"\n"
    ".ascii \"<style>\"\n.incbin \"" DENSKETCH_WEB
    "/page.css\"\n.asciz \"</style>\"\n"
    "densketch_page_scripts: .ascii \"<script>\"\n.incbin \"" DENSKETCH_PLOTLY
    "\"\n"
    ".ascii \"</script><script type=module>\"\n"
    ".incbin \"" DENSKETCH_WEB
    "/chart.js\"\n"
    ".incbin \"" DENSKETCH_WEB
    "/figures.js\"\n"
    ".incbin \"" DENSKETCH_WEB
    "/scene.js\"\n"
    ".incbin \"" DENSKETCH_WEB
    "/live.js\"\n"
    ".incbin \"" DENSKETCH_WEB
    "/page.js\"\n"
    ".asciz \"</script>\\n\"\n"
    ".popsection");
extern "C" const char densketch_page_head[];
extern "C" const char densketch_page_scripts[];

namespace densketch::report {
namespace {

/// Enough that a browser's blending between them cannot be seen.
constexpr int palette_steps = 32;

Json palette(picture::Background background) {
  Json shades;
  Json differences;
  const auto text = [](picture::Colour colour) {
    return fmt::format("#{:02x}{:02x}{:02x}", colour[0], colour[1], colour[2]);
  };
  for (int i = 0; i <= palette_steps; ++i) {
    const double share = static_cast<double>(i) / palette_steps;
    shades.push_back(text(picture::shade_colour(share, background)));
    differences.push_back(text(picture::difference_colour(2 * share - 1, background)));
  }
  return {{"shades", shades}, {"differences", differences}};
}

/// JSON has "<" only within strings, where it could otherwise end the script that holds them.
std::string script_of(std::string_view id, std::string_view json) {
  std::string script = fmt::format(R"(<script type="application/json" id="{}">)", id);
  for (const char letter : json) letter == '<' ? script += "\\u003c" : script += letter;
  return script + "</script>\n";
}

std::string page(const Heading& heading, std::string_view scene) {
  const Json settings = {{"title", heading.title},
                         {"subtitle", heading.subtitle},

                         {"contours", picture::contour_percents},
                         {"light", palette(picture::Background::light)},
                         {"dark", palette(picture::Background::dark)}};
  return densketch_page_head + script_of("settings", to_text(settings)) +
         script_of("scene", scene) + densketch_page_scripts;
}

}  // namespace

std::string report_page(const Heading& heading, const Scene& scene) {
  return page(heading, scene_json(scene));
}

std::string live_page(const Heading& heading) { return page(heading, "null"); }

}  // namespace densketch::report
