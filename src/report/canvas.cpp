#include "report/canvas.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ranges>

#include "input/text.h"

namespace densketch::report {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

/// Those of a terminal's 256 colours that run from black to yellow in nearly even steps.
constexpr std::array indexed_shades = {233, 18, 19, 20, 25, 31, 37, 43, 120, 227};

}  // namespace

Terminal Terminal::of_output() {
  Terminal terminal;
  if (winsize size{}; ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    terminal.width = size.ws_col;
    terminal.height = size.ws_row;
  }
  terminal.width = input::parsed<std::size_t>(variable("COLUMNS")).value_or(terminal.width);
  if (::isatty(STDOUT_FILENO) != 0 && variable("NO_COLOR").empty() && variable("TERM") != "dumb") {
    const bool is_full = variable("COLORTERM") == "truecolor" || variable("COLORTERM") == "24bit";
    terminal.colours = is_full ? Colours::full : Colours::indexed;
  }
  return terminal;
}

std::string Terminal::ink(double shade, bool is_behind) const {
  const int layer = is_behind ? 48 : 38;
  if (colours != Colours::full) {
    return fmt::format("{};5;{}", layer,
                       indexed_shades[picture::cell_at(shade, indexed_shades.size())]);
  }
  const picture::Colour colour = picture::shade_colour(shade, picture::Background::dark);
  return fmt::format("{};2;{};{};{}", layer, colour[0], colour[1], colour[2]);
}

void Canvas::put(std::size_t row, std::size_t column, std::string_view glyph,
                 std::string_view ink) {
  if (row >= rows_.size() || column >= rows_[row].size()) return;
  rows_[row][column] = {std::string(glyph), std::string(ink)};
}

void Canvas::write(std::size_t row, std::size_t column, std::string_view text,
                   std::string_view ink) {
  for (std::size_t i = 0; i < text.size(); ++i) put(row, column + i, text.substr(i, 1), ink);
}

void Canvas::caption(std::size_t row, std::size_t column, std::string_view text,
                     std::string_view ink) {
  const std::size_t room = rows_[row].size() - column;
  // fmt knows how wide each character is. The blanks that it adds become cells again.
  std::string shown = fmt::format("{:<{}.{}}", input::printable(text), room, room);
  const std::size_t blanks = shown.size() - (shown.find_last_not_of(' ') + 1);
  shown.resize(shown.size() - blanks);
  for (std::size_t i = 0; i + blanks < room; ++i) put(row, column + i, i == 0 ? shown : "", ink);
}

bool Canvas::is_blank(std::size_t row, std::size_t column, std::size_t count) const {
  return std::ranges::all_of(rows_[row] | std::views::drop(column) | std::views::take(count),
                             [](const Cell& cell) { return cell.glyph == " "; });
}

std::string Canvas::line(std::size_t row, Colours colours, bool padded) const {
  std::span<const Cell> cells = rows_[row];
  while (!padded && !cells.empty() && cells.back().glyph == " ")
    cells = cells.first(cells.size() - 1);
  std::string text;
  std::string_view ink;
  for (const Cell& cell : cells) {
    if (colours != Colours::none && cell.ink != ink) {
      ink = cell.ink;
      text += fmt::format("\x1b[0{}{}m", ink.empty() ? "" : ";", ink);
    }
    text += cell.glyph;
  }
  return ink.empty() ? text : text + "\x1b[0m";
}

}  // namespace densketch::report
