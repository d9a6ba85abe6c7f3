#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "picture/picture.h"

namespace densketch::report {

enum class Colours : std::uint8_t { none, indexed, full };

struct Terminal {
  std::size_t width = 80;
  std::size_t height = 28;
  Colours colours = Colours::none;

  /// What standard output is. A pipe, NO_COLOR or a dumb terminal gets no colour.
  static Terminal of_output();

  /// The parameters of the escape sequence that gives text, or what is behind it, a shade's colour.
  std::string ink(double shade, bool is_behind) const;
};

/// A rectangle of characters. Whatever falls outside it is dropped.
class Canvas {
 public:
  Canvas(std::size_t width, std::size_t height) : rows_(height, std::vector<Cell>(width)) {}

  /// One character, and the parameters of its escape sequence.
  void put(std::size_t row, std::size_t column, std::string_view glyph, std::string_view ink = "");
  /// Plain ASCII.
  void write(std::size_t row, std::size_t column, std::string_view text, std::string_view ink = "");
  /// Text from a user. It is made safe, and cut to what is left of the row, which it takes.
  void caption(std::size_t row, std::size_t column, std::string_view text, std::string_view ink);
  bool is_blank(std::size_t row, std::size_t column, std::size_t count) const;

  std::size_t height() const { return rows_.size(); }
  /// Without the blanks at its end, unless it is to be `padded`.
  std::string line(std::size_t row, Colours colours, bool padded) const;

 private:
  struct Cell {
    std::string glyph = " ";
    std::string ink = {};
  };

  std::vector<std::vector<Cell>> rows_;
};

}  // namespace densketch::report
