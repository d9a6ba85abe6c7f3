#include "report/terminal.h"

#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "base/threads.h"
#include "report/panels.h"

namespace densketch::report {
namespace {

constexpr std::size_t narrowest = 30;
constexpr std::size_t widest = 1000;
/// The least width of a small curve, the blanks between two, and its height.
constexpr std::size_t small_width = 38;
constexpr std::size_t gutter = 3;
constexpr std::size_t small_height = 6;
/// The lines that titles, labels and the next prompt take.
constexpr std::size_t trimmings = 8;

/// Side by side, less the lines that are blank in all.
std::string joined(std::span<const Canvas> panels, Colours colours) {
  std::string text;
  for (std::size_t row = 0; row < panels.front().height(); ++row) {
    const auto is_blank = [&](const Canvas& panel) { return panel.is_blank(row, 0, widest); };
    auto shown = panels;
    while (!shown.empty() && is_blank(shown.back())) shown = shown.first(shown.size() - 1);
    for (const Canvas& panel : shown) {
      const bool is_last = &panel == &shown.back();
      text += panel.line(row, colours, !is_last) + (is_last ? "\n" : std::string(gutter, ' '));
    }
  }
  return text;
}

std::string small_curves(const Scene& scene, std::span<const picture::Axis> axes,
                         const Terminal& terminal) {
  const std::size_t fit =
      std::max<std::size_t>(1, (terminal.width + gutter) / (small_width + gutter - 1));
  const std::size_t rows = (axes.size() + fit - 1) / fit;
  const std::size_t across = (axes.size() + rows - 1) / rows;
  const std::size_t width = (terminal.width + gutter) / across - gutter;
  std::string text;
  for (std::size_t first = 0; first < axes.size(); first += across) {
    std::vector<Canvas> panels;
    for (const picture::Axis& axis : axes.subspan(first, std::min(across, axes.size() - first))) {
      panels.push_back(curve_panel(scene, axis, {width, small_height}, /*has_scale=*/false));
    }
    text += (first == 0 ? "" : "\n") + joined(panels, terminal.colours);
  }
  return text;
}

std::string shape(const Density& density, std::size_t column, std::size_t width) {
  const picture::Axis axis = picture::Axis::of({&density, 1}, column);
  picture::Curve curve = picture::curves({&density, 1}, axis, width).front();
  for (const picture::Stem& stem : curve.stems) {
    curve.heights[picture::cell_at(axis.position(stem.value), width)] += stem.height;
  }
  const double peak = std::max(std::ranges::max(curve.heights), 1e-300);
  std::string text;
  // Anything that is there at all gets the lowest block.
  for (const double height : curve.heights) text += block(std::ceil(8 * height / peak - 0.05));
  return text + (axis.is_log() ? " log" : "");
}

}  // namespace

std::string draw(const Scene& scene, Terminal terminal) {
  terminal.width = std::clamp(terminal.width, narrowest, widest);
  const std::vector<picture::Axis> axes = scene.axes();
  if (axes.size() > 2) return small_curves(scene, axes, terminal);
  const std::size_t room = std::max(terminal.height, 2 * trimmings) - trimmings;
  const auto size = [&](std::size_t characters_a_line) {
    return Size{terminal.width, std::clamp(terminal.width / characters_a_line, trimmings, room)};
  };
  const Canvas panel = axes.size() == 1 ? curve_panel(scene, axes[0], size(6), /*has_scale=*/true)
                                        : heat_panel(scene, axes[0], axes[1], size(3), terminal);
  return joined({&panel, 1}, terminal.colours);
}

std::vector<std::string> shapes(const Sketch& sketch, std::size_t width) {
  std::vector<std::string> all(sketch.columns().size());
  try {
    const Density density = sketch.density();
    for_each_task(all.size(), [&](std::size_t j) { all[j] = shape(density, j, width); });
  } catch (const Error&) {
    // The sketch is still worth describing, and a query will say what it lacks.
    all.assign(all.size(), "");
  }
  return all;
}

}  // namespace densketch::report
