#include "report/panels.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/numbers.h"

namespace densketch::report {
namespace {

using picture::Axis;
using picture::cell_at;
using picture::Labels;
using picture::Tick;

/// From the terminal's own palette, which suits its background.
constexpr std::string_view bold = "1";
constexpr std::string_view faint = "2";
constexpr std::string_view curve_ink = "36";
constexpr std::string_view stem_ink = "33";
constexpr std::string_view stem_on_curve_ink = "30;46";

/// Addresses are long and each one matters, so their labels take turns among several lines.
constexpr std::size_t label_lines = 3;
/// Ticks snap to lines, which shows less if they are further apart than they need be.
constexpr double scale_room = 0.7;
/// More lines than this above its stem, a label would seem to belong to the curve.
constexpr std::size_t farthest_label = 3;

/// Without colour, a cell shows the least share of the rows, densest first, that includes it.
struct Band {
  std::size_t percent;
  std::string_view glyph;
};
constexpr std::array<Band, 5> bands = {{{25, "█"}, {50, "▓"}, {80, "▒"}, {95, "░"}, {99, "·"}}};

/// The part of a canvas that is within the axes.
struct Plot {
  std::size_t top;
  std::size_t left;
  std::size_t width;
  std::size_t height;

  std::size_t bottom() const { return top + height; }
  std::size_t row_at(double position) const { return bottom() - 1 - cell_at(position, height); }
  std::size_t column_at(double position) const { return left + cell_at(position, width); }
  /// Where to start a text so that it is centred on a position, yet within the plot.
  std::size_t start_of(std::string_view text, double position) const {
    const std::size_t centred = std::max(column_at(position), text.size() / 2) - text.size() / 2;
    return std::min(centred, std::max(left + width, text.size()) - text.size());
  }
};

std::size_t margin_for(std::span<const Tick> ticks) {
  std::size_t longest = 0;
  for (const Tick& tick : ticks) longest = std::max(longest, tick.label.size());
  return longest + 2;
}

void draw_left_axis(Canvas& canvas, const Plot& plot, const Axis& axis,
                    std::span<const Tick> ticks) {
  for (std::size_t row = plot.top; row < plot.bottom(); ++row) {
    canvas.put(row, plot.left - 1, "│", faint);
  }
  for (const double at : axis.breaks()) canvas.put(plot.row_at(at), plot.left - 1, "≈", faint);
  for (const Tick& tick : ticks) {
    const std::size_t row = plot.row_at(tick.position);
    if (!canvas.is_blank(row, 0, plot.left - 1)) continue;
    canvas.put(row, plot.left - 1, "┤", faint);
    canvas.write(row, plot.left - 2 - tick.label.size(), tick.label);
  }
  canvas.put(plot.bottom(), plot.left - 1, "└", faint);
}

void draw_bottom_axis(Canvas& canvas, const Plot& plot, const Axis& axis) {
  for (std::size_t i = 0; i < plot.width; ++i) canvas.put(plot.bottom(), plot.left + i, "─", faint);
  for (const double at : axis.breaks()) canvas.put(plot.bottom(), plot.column_at(at), "╱", faint);
  const std::size_t lines = axis.notation == Notation::address ? label_lines : 1;
  const double room = real(plot.width) * (lines > 1 ? real(lines) - 0.5 : 1);
  for (const Tick& tick : axis.ticks(room, Labels::in_line)) {
    const std::size_t start = plot.start_of(tick.label, tick.position);
    for (std::size_t row = plot.bottom() + 1; row <= plot.bottom() + lines; ++row) {
      if (!canvas.is_blank(row, std::max<std::size_t>(start, 1) - 1, tick.label.size() + 2))
        continue;
      canvas.write(row, start, tick.label);
      canvas.put(plot.bottom(), plot.column_at(tick.position), "┬", faint);
      break;
    }
  }
}

void draw_stem(Canvas& canvas, const Plot& plot, const picture::Stem& stem, double position,
               double curve_height) {
  const std::size_t head = plot.row_at(stem.height);
  const bool is_slight = stem.height * real(plot.height) < 0.25;
  for (std::size_t row = head; row < plot.bottom(); ++row) {
    const bool is_within_curve = real(plot.bottom() - row) - 0.5 < curve_height * real(plot.height);
    canvas.put(row, plot.column_at(position),
               row > head  ? "│"
               : is_slight ? "."
                           : "●",
               is_within_curve ? stem_on_curve_ink : stem_ink);
  }
}

/// A label stands above its stem, and above the curve if that is higher. False if there is no room.
bool label_stem(Canvas& canvas, const Plot& plot, const picture::Stem& stem, double position) {
  if (stem.room > real(plot.width)) return false;
  const std::size_t start = std::max(plot.start_of(stem.label, position), plot.left);
  const std::size_t head = plot.row_at(stem.height);
  for (std::size_t row = head - 1; row + 1 >= plot.top && head - row <= farthest_label; --row) {
    if (!canvas.is_blank(row, start, stem.label.size())) continue;
    canvas.write(row, start, stem.label, stem_ink);
    return true;
  }
  return false;
}

void draw_stems(Canvas& canvas, const Plot& plot, const Axis& axis, picture::Curve curve) {
  std::erase_if(curve.stems, [](const picture::Stem& stem) { return stem.height == 0; });
  for (const picture::Stem& stem : curve.stems) {
    const double at = axis.position(stem.value);
    draw_stem(canvas, plot, stem, at, curve.heights[cell_at(at, plot.width)]);
  }
  // The labels that find no place go below the axis, unless ticks name their stems.
  std::size_t column = plot.left;
  for (const picture::Stem& stem : curve.stems) {
    if (label_stem(canvas, plot, stem, axis.position(stem.value)) || axis.is_separate_values())
      continue;
    if (column + 2 + stem.label.size() > plot.left + plot.width) continue;
    canvas.put(plot.bottom() + 2, column, "●", stem_ink);
    canvas.write(plot.bottom() + 2, column + 2, stem.label, stem_ink);
    column += stem.label.size() + 4;
  }
}

}  // namespace

std::string_view block(double eighths) {
  constexpr std::array<std::string_view, 9> blocks = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  return blocks[static_cast<std::size_t>(std::clamp(eighths, 0.0, 8.0))];
}

Canvas curve_panel(const Scene& scene, const Axis& axis, Size size, bool has_scale) {
  Plot plot{2, 0, size.width, size.height};
  picture::Curve curve = picture::curves(scene.densities, axis, plot.width).back();
  Canvas canvas(size.width, plot.bottom() + label_lines + 2);
  std::string title = axis.title(scene.names[axis.column]);
  if (has_scale && !curve.unit.empty()) {
    const auto scale = [&] { return Axis::linear({0, curve.top}); };
    const auto ticks = [&] {
      return scale().ticks(scale_room * real(plot.height), Labels::stacked);
    };
    // The margin changes the cells, and so the peak, and so may change the labels' length.
    plot.left = std::min(margin_for(ticks()) + 1, size.width / 2);
    plot.width -= plot.left;
    curve = picture::curves(scene.densities, axis, plot.width).back();
    draw_left_axis(canvas, plot, scale(), ticks());
    title += ": " + curve.unit;
  }
  canvas.caption(0, 0, title, bold);
  for (std::size_t i = 0; i < plot.width; ++i) {
    const double eighths = std::round(8 * curve.heights[i] * real(plot.height));
    for (std::size_t line = 0; 8 * real(line) < eighths; ++line) {
      canvas.put(plot.bottom() - 1 - line, plot.left + i, block(eighths - 8 * real(line)),
                 curve_ink);
    }
  }
  draw_stems(canvas, plot, axis, curve);
  draw_bottom_axis(canvas, plot, axis);
  canvas.write(canvas.height() - 1, plot.left, curve.remark, faint);
  return canvas;
}

Canvas heat_panel(const Scene& scene, const Axis& x, const Axis& y, Size size,
                  const Terminal& terminal) {
  const std::vector<Tick> ticks =
      y.ticks((y.is_separate_values() ? 1 : scale_room) * real(size.height), Labels::stacked);
  const std::size_t left = std::min(margin_for(ticks), size.width * 2 / 3);
  const Plot plot{1, left, size.width - left, size.height};
  // In colour, a character is two cells: the upper half block, and what is behind it.
  const std::size_t cells_a_line = terminal.colours == Colours::none ? 1 : 2;
  const picture::HeatMap map =
      picture::heat_maps(scene.densities, x, y, plot.width, cells_a_line * plot.height).back();

  Canvas canvas(size.width, plot.bottom() + label_lines + 3);
  for (std::size_t cell = 0; cell < plot.width * plot.height; ++cell) {
    const std::size_t line = cell / plot.width;
    const std::size_t i = cell % plot.width;
    const double* shade = &map.shades[line * cells_a_line * plot.width + i];
    const auto band = std::ranges::find_if(
        bands, [&](Band each) { return *shade > 0 && *shade >= map.levels[each.percent]; });
    if (cells_a_line == 2) {
      canvas.put(plot.bottom() - 1 - line, left + i, "▀",
                 terminal.ink(shade[plot.width], false) + ";" + terminal.ink(*shade, true));
    } else if (band != bands.end()) {
      canvas.put(plot.bottom() - 1 - line, left + i, band->glyph);
    }
  }
  canvas.caption(0, 0, y.title(scene.names[y.column]), bold);
  draw_left_axis(canvas, plot, y, ticks);
  draw_bottom_axis(canvas, plot, x);
  const std::string title = x.title(scene.names[x.column]);
  canvas.caption(canvas.height() - 2, plot.start_of(title, 0.5), title, bold);

  std::size_t column = 0;
  const auto add_to_legend = [&](std::string_view text) {
    canvas.write(canvas.height() - 1, column, text, faint);
    column += text.size();
  };
  add_to_legend("densest ");
  for (const Band band : bands) {
    canvas.put(canvas.height() - 1, ++column, cells_a_line == 2 ? "█" : band.glyph,
               terminal.ink(map.levels[band.percent], false));
    ++column;
    add_to_legend(fmt::format(" {}% ", band.percent));
  }
  add_to_legend("of rows");
  return canvas;
}

}  // namespace densketch::report
